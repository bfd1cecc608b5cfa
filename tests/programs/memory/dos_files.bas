' DOS's own handles read a file straight into an array.
'$INCLUDE: 'QB.BI'
DIM r AS RegTypeX, words(1 TO 3) AS INTEGER
OPEN "words.tmp" FOR OUTPUT AS 1: PRINT #1, "skip"; MKI$(7); MKI$(-9);
name$ = "WORDS.TMP" + CHR$(0)
r.ax = &H3D00: r.ds = -1: r.dx = SADD(name$): CALL INTERRUPTX(&H21, r, r): handle = r.ax
r.ax = &H4200: r.bx = handle: r.cx = 0: r.dx = 4: CALL INTERRUPTX(&H21, r, r)
r.ax = &H3F00: r.cx = 6: r.ds = VARSEG(words(1)): r.dx = VARPTR(words(1)): CALL INTERRUPTX(&H21, r, r)
PRINT r.ax; words(1); words(2); words(3)
FOR closing = 1 TO 2
  r.ax = &H3E00: CALL INTERRUPTX(&H21, r, r): PRINT r.flags AND 1;
NEXT
PRINT r.ax
