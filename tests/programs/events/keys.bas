' A trapped key goes to its routine and not to INKEY$.
KEY 15, CHR$(4) + CHR$(&H1E)
ON KEY(1) GOSUB f1: ON KEY(12) GOSUB leftward: ON KEY(15) GOSUB control
KEY(0) ON: KEY(12) OFF
DO
  k$ = INKEY$: IF k$ <> "" THEN PRINT "key "; RIGHT$(k$, 1)
LOOP UNTIL k$ = "q"
END
f1: PRINT "F1": RETURN
leftward: PRINT "Left": RETURN
control: PRINT "Ctrl+A": RETURN
