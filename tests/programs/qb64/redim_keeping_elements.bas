$CONSOLE:ONLY
REDIM byPosition(1 TO 2, 1 TO 2) AS STRING, bySubscript(1 TO 2, 1 TO 2) AS STRING
FOR i = 1 TO 2: FOR j = 1 TO 2
    byPosition(i, j) = CHR$(48 + i) + CHR$(48 + j): bySubscript(i, j) = byPosition(i, j)
NEXT j, i
REDIM _PRESERVE byPosition(2 TO 4, 1 TO 2) AS STRING
REDIM _RETAIN bySubscript(2 TO 4, 1 TO 2) AS STRING
Show byPosition(): Show bySubscript()

REDIM growing(0) AS LONG
FOR count& = 1 TO 200000
    REDIM _PRESERVE growing(count&) AS LONG
    growing(count&) = growing(count& - 1) + 2
NEXT
PRINT growing(200000); LEN(growing())
Tally: Tally
SYSTEM

SUB Show (table( , ) AS STRING)
    FOR i = 2 TO 4: PRINT "["; table(i, 1); ","; table(i, 2); "]";: NEXT: PRINT
END SUB

SUB Tally
    STATIC calls(20) AS LONG
    calls(20) = calls(20) + 1
    PRINT calls(20)
END SUB
