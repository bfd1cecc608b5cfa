' PSET and POINT are inline in loops. They must see each change of image, viewport and last point.
$CONSOLE:ONLY
DIM AS LONG first, second, pass, x, total
FOR pass = 1 TO 3
    first = _NEWIMAGE(40 * pass, 4, 32): second = _NEWIMAGE(50, 4, 32)
    FOR x = -5 TO 199
        _DEST first: IF x = 30 THEN VIEW (10, 1)-(35, 2)
        PSET (x, 0), _RGB32(x, pass, 300): PSET (x + .5, 1.5), _RGB32(-x, 2 * x)
        PSET (x, 1), _RGB32(9, x, 9): PSET STEP(0, 1), _RGB32(7)
        IF x MOD 7 = 0 THEN _DEST second: PSET (x, 2), _RGB32(x): PSET (x, 3), _RGB32(x, 0, 0): DRAW "R2"
    NEXT
    _DEST first: VIEW
    total = 0
    FOR x = -5 TO 199
        _SOURCE first: total = total + _RED32(POINT(x, 0)) + _GREEN32(POINT(x, 2)) + _ALPHA32(POINT(x, 3))
        _SOURCE second: total = total + _BLUE32(POINT(x, 2)) + _RED32(POINT(x, 3))
    NEXT
    _DEST second
    FOR x = 0 TO 20: PSET (x, 1), _RGB32(1): NEXT
    last_x = POINT(0): last_y = POINT(1)
    _DEST _CONSOLE: _SOURCE _CONSOLE
    PRINT total; last_x; last_y
    _FREEIMAGE first: _FREEIMAGE second
NEXT
SYSTEM
