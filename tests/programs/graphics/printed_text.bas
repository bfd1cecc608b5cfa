' Text in a graphics mode is pixels, which programs read to make large letters.
SCREEN 13
COLOR 4: PRINT "A"
FOR y = 0 TO 6
    FOR x = 0 TO 5: rows$ = rows$ + MID$(".   #", POINT(x, y) + 1, 1): NEXT
    rows$ = rows$ + "/"
NEXT
PRINT rows$
