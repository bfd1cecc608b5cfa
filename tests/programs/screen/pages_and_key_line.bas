' Each page has its own cells, CLS fills with the background, and KEY ON takes the bottom row.
COLOR 30, 9: CLS: PRINT SCREEN(12, 40, 1)
SCREEN 0, , 1, 0: PRINT SCREEN(12, 40, 1)
PCOPY 0, 1: PRINT SCREEN(12, 40, 1)
KEY 2, "run" + CHR$(13): KEY ON: CLS
FOR column = 9 TO 13: PRINT SCREEN(25, column); : NEXT
KEY OFF: PRINT SCREEN(25, 9)
