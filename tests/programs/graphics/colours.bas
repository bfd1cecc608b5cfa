' A colour is its low byte, or the mode's highest if that is less.
SCREEN 13
PSET (0, 0), 300: a = POINT(0, 0)
SCREEN 12
PSET (0, 0), 20: b = POINT(0, 0)
COLOR 6: PSET (0, 0): c = POINT(0, 0)
PRESET (0, 0): d = POINT(0, 0)
SCREEN 1
PSET (0, 0), 4: e = POINT(0, 0)
PRINT a; b; c; d; e

' PALETTE and the ports reach the same levels.
SCREEN 13
DIM shades&(255)
FOR i = 0 TO 255: shades&(i) = -1: NEXT
shades&(7) = 1 + 256 * 2 + 65536 * 3
PALETTE USING shades&
PALETTE 256 + 8, 9
OUT &H3C7, 7
FOR i = 1 TO 6: PRINT INP(&H3C9); : NEXT
PRINT
