' The BIOS's data follows the screen, and the ROM has the font that PRINT draws with.
WIDTH 40: LOCATE 5, 9: DEF SEG = 0
column = PEEK(&H450): row = PEEK(&H451)
PRINT PEEK(&H410) AND &H30; PEEK(&H449); PEEK(&H44A); row; column
SCREEN 13: PRINT "A"; PEEK(&H449);
DEF SEG = &HF000
FOR y = 0 TO 7: FOR x = 0 TO 7
  IF (POINT(x, y) > 0) <> ((PEEK(&HFA6E + 8 * 65 + y) AND 2 ^ (7 - x)) > 0) THEN wrong = wrong + 1
NEXT x, y
PRINT wrong
