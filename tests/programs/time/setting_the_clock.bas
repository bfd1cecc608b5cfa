' DATE$ and TIME$ set the program's own clock, which SLEEP then moves on.
ON ERROR GOTO refused
TIME$ = "23:00": DATE$ = "2/28/96"
SLEEP 7200
PRINT DATE$; " "; LEFT$(TIME$, 4); INT(TIMER / 600)
DEF SEG = &H40: PRINT PEEK(&H6E)
DATE$ = "02-30-1996": TIME$ = "12:60"
END
refused: PRINT "error"; ERR: RESUME NEXT
