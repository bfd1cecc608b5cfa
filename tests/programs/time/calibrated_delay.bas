' A program that times an empty loop, and then waits by another, sees one rate.
TIME$ = "00:00"
t# = TIMER: FOR i& = 1 TO 90000: NEXT: rate# = 90000 / (TIMER - t#)
t# = TIMER: FOR i& = 1 TO 10 * rate#: NEXT: waited# = TIMER - t#
PRINT waited# > 5 AND waited# < 15
