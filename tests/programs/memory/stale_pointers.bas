' FIELD and VARPTR$ keep addresses, which lead nowhere once their variables or files have gone.
SCREEN 1: ON ERROR GOTO handler
REDIM moves$(3), lengths(3): moves$(1) = "R5": lengths(1) = 4
run.it$ = "X" + VARPTR$(moves$(1)): use.it$ = "R=" + VARPTR$(lengths(1))
DRAW "BM0,0" + run.it$ + use.it$: PRINT POINT(0)
ERASE moves$, lengths
DRAW run.it$: DRAW use.it$: PLAY run.it$
itself$ = "X" + VARPTR$(itself$): DRAW itself$

OPEN "DATA.TMP" FOR RANDOM AS 1 LEN = 4000
REDIM fields$(3): FIELD 1, 2000 AS fields$(1), 2000 AS named$
Borrow
SWAP named$, moved$: ERASE fields$: CLOSE
LSET moved$ = "abc": MID$(moved$, 1999) = "xx": PRINT LEN(named$); LEFT$(moved$, 3)
END
handler: PRINT ERR: RESUME NEXT

SUB Borrow
  DIM own$(2): FIELD 1, 5 AS plain$, 5 AS own$(1)
END SUB
