' Only the rows of VIEW PRINT scroll and clear, and LOCATE keeps to them and the bottom row.
ON ERROR GOTO refused
PRINT "T"
VIEW PRINT 3 TO 4
PRINT "a": PRINT "b": PRINT "c";
s$ = CHR$(SCREEN(3, 1)) + CHR$(SCREEN(4, 1))
CLS
PRINT s$; CHR$(SCREEN(1, 1)); SCREEN(4, 1); CSRLIN
LOCATE 25, 1: LOCATE 5, 1
VIEW PRINT 4 TO 3
VIEW PRINT: CLS: PRINT SCREEN(1, 1)
END
refused: PRINT "error"; ERR: RESUME NEXT
