'$INCLUDE: 'mark.bi'
PRINT 200 * 200
