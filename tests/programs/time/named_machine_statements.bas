' An XT takes some 5 ms for each iteration of this loop, which has no visible effect.
TIME$ = "00:00"
FOR i& = 1 TO 720000: total# = total# + i&: NEXT
PRINT TIMER > 1800 AND TIMER < 7200
