' In a loop these come from a table, and past its ends or between its entries from the library.
FOR n = -1 TO 3 STEP .5: PRINT 2 ^ n; 4 ^ n; : NEXT: PRINT
FOR n% = 14 TO 17: PRINT 10 ^ n%; 10# ^ n%; : NEXT: PRINT
FOR n% = 52 TO 55: PRINT 2# ^ n% - 2# ^ (n% - 1); : NEXT: PRINT
FOR bit = 7 TO 0 STEP -1: PRINT SGN(165 AND 2 ^ bit); : NEXT: PRINT
