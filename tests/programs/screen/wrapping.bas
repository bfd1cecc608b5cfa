' The screen wraps and scrolls, while redirected output is only what was printed.
PRINT STRING$(75, "a"); "too long";
r = CSRLIN: c = POS(0): PRINT
PRINT r; c; CHR$(SCREEN(1, 76)); CHR$(SCREEN(2, 1))
LOCATE 25, 1: PRINT "B";
LOCATE 24, 1: PRINT "S"
PRINT CHR$(SCREEN(23, 1)); CHR$(SCREEN(25, 1)); CSRLIN
