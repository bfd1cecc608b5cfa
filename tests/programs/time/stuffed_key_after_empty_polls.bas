' INKEY$ sees a key that the program puts in the buffer at once, however often it has found none.
DEF SEG = 0
FOR i = 1 TO 1000
    typed$ = typed$ + INKEY$
    IF i = 999 THEN POKE 1050, 30: POKE 1054, 65: POKE 1055, 30: POKE 1052, 32
NEXT
PRINT typed$
