' CLEAR in a trap frees what a FUNCTION was passed, and what its statement is in the middle of.
DIM SHARED fired
REDIM words$(50): words$(50) = "element": plain$ = STRING$(3, "p")
ON TIMER(.01) GOSUB trap: TIMER ON
PRINT plain$ + Late$((words$(50)), plain$)
END
trap: CLEAR: fired = -1: RETURN

FUNCTION Late$ (copy$, same$)
  DO: LOOP UNTIL fired
  Late$ = "[" + copy$ + "][" + same$ + "]"
END FUNCTION
