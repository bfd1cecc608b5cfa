' Opaque discs from horizontal lines, with outlines, spokes and PAINT.
$CONSOLE:ONLY
DIM canvas AS LONG
canvas = _NEWIMAGE(800, 600, 32)
_DEST canvas
FOR frame = 1 TO 150
    CLS
    FOR index = 1 TO 200
        x = INT(RND * 800): y = INT(RND * 600): radius = 5 + INT(RND * 35)
        tint~& = _RGB32(index, frame, 255 - index)
        FOR row = -radius TO radius
            half = INT(SQR(radius * radius - row * row))
            LINE (x - half, y + row)-(x + half, y + row), tint~&
        NEXT
        CIRCLE (x, y), radius, _RGB32(255)
        LINE (x, y)-(400, 300), _RGB32(90, 90, index)
        IF index MOD 20 = 0 THEN
            CIRCLE (x, y), 30, _RGB32(1, frame, index)
            PAINT (x, y), _RGB32(1, frame, index)
        END IF
    NEXT
NEXT
_DEST _CONSOLE
PRINT ComputeChecksum(canvas)
SYSTEM

FUNCTION ComputeChecksum~& (image AS LONG)
    DIM AS LONG x, y
    DIM hash AS _UNSIGNED LONG
    _SOURCE image
    FOR y = 0 TO _HEIGHT(image) - 1
        FOR x = 0 TO _WIDTH(image) - 1
            hash = (hash * 31~&& + POINT(x, y)) AND &HFFFFFFFF~&&
        NEXT
    NEXT
    ComputeChecksum = hash
END FUNCTION
