'$INCLUDE: 'a.bi'
