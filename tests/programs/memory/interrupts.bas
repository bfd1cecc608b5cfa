' The video BIOS scrolls a box, and DOS tells the date and searches a folder.
'$INCLUDE: 'QB.BI'
DIM r AS RegTypeX, found AS STRING * 43
PRINT "ab": PRINT "cd"
r.ax = &H601: r.bx = &H1700: r.cx = &H1: r.dx = &H101: CALL INTERRUPTX(&H10, r, r)
PRINT CHR$(SCREEN(1, 1)); CHR$(SCREEN(1, 2)); SCREEN(2, 2, 1)
TIME$ = "12": DATE$ = "07-20-1989"
r.ax = &H2A00: CALL INTERRUPTX(&H21, r, r): PRINT r.cx; HEX$(r.dx); r.ax AND 255
r.ax = &H1A00: r.ds = VARSEG(found): r.dx = VARPTR(found): CALL INTERRUPTX(&H21, r, r)
pattern$ = "*.BAS" + CHR$(0)
OPEN "found.bas" FOR OUTPUT AS 1: PRINT #1, "12345"; : CLOSE
r.ax = &H4E00: r.cx = 0: r.ds = -1: r.dx = SADD(pattern$): CALL INTERRUPTX(&H21, r, r)
PRINT MID$(found, 31, 9); CVL(MID$(found, 27, 4)); r.flags AND 1
r.ax = &H4F00: CALL INTERRUPTX(&H21, r, r): PRINT r.ax; r.flags AND 1
r.ax = &H2509: CALL INTERRUPTX(&H21, r, r)
