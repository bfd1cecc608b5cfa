'$INCLUDE: 'QB.BI'
DIM r AS RegTypeX, glyphs%(1023)
glyphs%(65 * 4) = &H180
SCREEN 13
r.ax = &H1121: r.bx = 2: r.cx = 8: r.es = VARSEG(glyphs%(0)): r.bp = 0
CALL INTERRUPTX(&H10, r, r)
PRINT "A"; POINT(0, 0); POINT(3, 0); POINT(7, 1)

' A new mode has the ROM's font, and reads the table of vector 1Fh at each PRINT.
SCREEN 2
PRINT "A"; POINT(0, 0); POINT(3, 0)
r.ax = &H1120: CALL INTERRUPTX(&H10, r, r)
glyphs%(0) = &H80: LOCATE 1: PRINT CHR$(128); POINT(0, 0); POINT(7, 0)
glyphs%(0) = &H1: LOCATE 1: PRINT CHR$(128); POINT(0, 0); POINT(7, 0)
