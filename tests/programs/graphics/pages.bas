' Pages are separate until PCOPY, and naming the present mode clears nothing.
SCREEN 7, , 1, 0
PSET (3, 3), 9
SCREEN 7, , 0, 0
PRINT POINT(3, 3);
PCOPY 1, 0
SCREEN 7
PRINT POINT(3, 3);
SCREEN 8
PRINT POINT(3, 3)
