$CONSOLE:ONLY
$UNSTABLE:TYPEFIELDS
OPTION BASE 1
TYPE Point
    _DYNAMIC grid(2, 3) AS STRING
END TYPE
DIM words(5) AS STRING, table(3, 3) AS STRING, holder AS Point
REDIM bootstrap(0) AS LONG
PRINT LBOUND(bootstrap)
ON ERROR GOTO failed
FOR i = 1 TO 5: words(i) = CHR$(96 + i): NEXT
_ARRAYCOPY words(1 TO 3) TO words(2)
FOR i = 1 TO 5: PRINT words(i);: NEXT: PRINT
_ARRAYCOPY words(3 TO 5) TO words(2)
FOR i = 1 TO 5: PRINT words(i);: NEXT: PRINT
FOR i = 1 TO 3: FOR j = 1 TO 3: table(i, j) = STR$(10 * i + j): NEXT j, i
_ARRAYCOPY table(2 TO 3, 1 TO 2) TO holder.grid(1, 2)
FOR i = 1 TO 2: PRINT holder.grid(i, 1); holder.grid(i, 2); holder.grid(i, 3): NEXT
_ARRAYCOPY words(1 TO 3) TO words(4)
PRINT words(4)
SYSTEM
failed:
PRINT "out of range"
RESUME NEXT
