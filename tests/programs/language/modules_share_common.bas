' Modules share COMMON by position and TYPEs by their layout, and each has its own other names.
'$INCLUDE: 'shared.bi'
COMMON SHARED count%, names$()
DIM names$(1), p AS Pair
count% = 1: own = 5: p.a = 2
Add "two"
PRINT count%; names$(1); own; Twice%(p)
