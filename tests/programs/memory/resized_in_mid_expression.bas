' A FUNCTION shrinks the arrays that its statement uses. Values are kept, and places are checked again.
REDIM SHARED numbers(50), words$(50)
ON ERROR GOTO handler
GOSUB fill: PRINT words$(50) + Word$
GOSUB fill: PRINT UCASE$(words$(50)) + LTRIM$(words$(50)) + Word$
GOSUB fill: PRINT USING words$(50); Word$
GOSUB fill: SELECT CASE words$(50)
  CASE Word$: PRINT "changed"
  CASE "& abc": PRINT "kept"
END SELECT
GOSUB fill: numbers(50) = numbers(50) + Zero
GOSUB fill: words$(50) = words$(50) + Word$
GOSUB fill: SWAP words$(50), words$(Zero)
GOSUB fill: MID$(words$(50), Zero + 1) = "x"
GOSUB fill: LSET words$(50) = Word$
GOSUB fill: READ words$(Zero), numbers(50)
GOSUB fill: OPEN "DATA.TMP" FOR BINARY AS 1: GET 1, Zero + 1, numbers(50)
GOSUB fill: SCREEN 13: GET (0, 0)-(Zero + 9, 9), numbers
END
DATA a, 3
fill: REDIM numbers(50), words$(50): words$(50) = "& abc": RETURN
handler: PRINT ERR; : RESUME NEXT

FUNCTION Zero
  REDIM numbers(1), words$(1)
END FUNCTION

FUNCTION Word$
  REDIM numbers(1), words$(1): Word$ = "w"
END FUNCTION
