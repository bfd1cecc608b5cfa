' A scrolling map of tiles from one sheet, mirrored sprites, and a stretch to the screen's size.
$CONSOLE:ONLY
DIM AS LONG canvas, buffer, sheet, frame, index, x, y, tile
sheet = _NEWIMAGE(256, 16, 32)
_DEST sheet
FOR y = 0 TO 15
    FOR x = 0 TO 255
        IF x < 128 OR (x * y) MOD 5 > 1 THEN PSET (x, y), _RGB32(x, y * 16, (x * y) AND 255)
    NEXT
NEXT
buffer = _NEWIMAGE(400, 304, 32)
canvas = _NEWIMAGE(800, 608, 32)
FOR frame = 1 TO 400
    FOR y = 0 TO 18
        FOR x = 0 TO 25
            tile = ((x + frame \ 16) * 7 + y * 3) MOD 8
            _PUTIMAGE (x * 16 - frame MOD 16, y * 16), sheet, buffer, (tile * 16, 0)-STEP(15, 15)
        NEXT
    NEXT
    FOR index = 1 TO 100
        x = RND * 400: y = RND * 300
        _PUTIMAGE (x + 15, y)-(x, y + 15), sheet, buffer, (128 + (index MOD 8) * 16, 0)-STEP(15, 15)
    NEXT
    _PUTIMAGE , buffer, canvas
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
