' Each size has its last row and column, and no more.
ON ERROR GOTO refused
DATA 40, 25, 80, 43, 80, 50, 80, 60, 40, 30
FOR n = 1 TO 5
  READ columns, rows: WIDTH columns, rows
  LOCATE rows, columns: r = CSRLIN: c = POS(0): PRINT r; c;
  LOCATE rows + 1: LOCATE , columns + 1: PRINT
NEXT
WIDTH 64: SCREEN 12: WIDTH 80, 60: LOCATE 60, 80: WIDTH 80, 40: PRINT
SCREEN 1: WIDTH 80: DEF SEG = 0: PRINT PEEK(&H449);
SCREEN 1: WIDTH 80, 50: PRINT PEEK(&H449); PEEK(&H484)
END
refused: PRINT "!"; : RESUME NEXT
