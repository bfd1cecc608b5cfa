' Ten million iterations would take far longer than the time limit at any period's speed.
FOR n& = 1 TO 10000000
    IF n& MOD 3 = 0 THEN total& = total& + 1
    IF INKEY$ = CHR$(27) OR TIMER < 0 THEN END
NEXT
PRINT total&
