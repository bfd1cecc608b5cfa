'$INCLUDE: 'b.bi'
