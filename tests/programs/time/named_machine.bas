' An XT takes a second for each thousand turns. With no display, only the clock moves.
TIME$ = "00:00"
FOR i = 1 TO 3600: FOR j = 1 TO 1000: NEXT j, i
PRINT LEFT$(TIME$, 4)
