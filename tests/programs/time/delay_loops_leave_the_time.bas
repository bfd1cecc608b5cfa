' With no display, delay loops are skipped. They advance neither TIME$ nor the first TIMER.
DEF FNseconds (t$) = VAL(t$) * 3600 + VAL(MID$(t$, 4)) * 60 + VAL(MID$(t$, 7))
start = FNseconds(TIME$)
FOR n = 1 TO 12000: FOR i& = 1 TO 6000: NEXT: PRINT ""; : NEXT
PRINT (FNseconds(TIME$) - start + 86400) MOD 86400 < 600; (TIMER - start + 86401) MOD 86400 < 600
