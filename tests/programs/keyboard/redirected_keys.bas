' Keys and lines come from one stream, in which any line ending is Enter.
PRINT INKEY$; INPUT$(2); ASC(INKEY$); ASC(INPUT$(1))
LINE INPUT l$: PRINT l$; CHR$(SCREEN(2, 1)); CSRLIN
SLEEP
PRINT LEN(INKEY$)
k$ = INPUT$(1)
