$INCLUDE:'once.bi'
'$INCLUDE:'once.bi'
'$INCLUDE:'guarded.bi'
PRINT ONCE; GUARDED
