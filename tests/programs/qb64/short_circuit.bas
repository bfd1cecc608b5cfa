$CONSOLE:ONLY
DIM SHARED calls_made AS LONG
DIM values(3) AS LONG
FOR i = 2 TO 5
    PRINT i <= 3 _ANDALSO values(i) = 0; i > 3 _ORELSE values(i) <> 0;
NEXT
PRINT
PRINT Count(0) _ANDALSO Count(1); Count(2) _ORELSE Count(3); calls_made
PRINT 0 _ANDALSO 0 _ORELSE 7; 1 _ORELSE 1 _ANDALSO 0; 2 _ANDALSO 4; 1 AND 2 _ORELSE 0
PRINT _NEGATE 5; _NEGATE 0; _NEGATE 1 = 2 AND 3
a$ = "left"
FOR i = 0 TO 1
    PRINT _IIF(i, a$ + "!", UCASE$(a$)) + "."; LEN(_IIF(i, "", a$)); _IIF(i, 1.5, Count(8))
    a$ = _IIF(i = 0, MID$(a$, 2), a$ + a$)
NEXT
PRINT a$; calls_made
SYSTEM

FUNCTION Count& (n AS LONG)
    calls_made = calls_made + 1
    Count = n
END FUNCTION
