' A repeating texture and many sprites, rotated and scaled by _MAPTRIANGLE.
$CONSOLE:ONLY
DIM AS LONG canvas, texture, frame, index, x, y, across, down
texture = _NEWIMAGE(64, 64, 32)
_DEST texture
FOR y = 0 TO 63
    FOR x = 0 TO 63
        IF (x - 32) ^ 2 + (y - 32) ^ 2 < 900 THEN PSET (x, y), _RGBA32(x * 4, y * 4, (x XOR y) * 4, 160 + 2 * x)
    NEXT
NEXT
canvas = _NEWIMAGE(800, 600, 32)
_DEST canvas
FOR frame = 1 TO 80
    across = 300 * COS(frame / 20): down = 300 * SIN(frame / 20)
    _MAPTRIANGLE _SEAMLESS(0, 0)-(across, down)-(across - down, across + down), texture TO(0, 0)-(799, 0)-(799, 599)
    _MAPTRIANGLE _SEAMLESS(0, 0)-(-down, across)-(across - down, across + down), texture TO(0, 0)-(0, 599)-(799, 599)
    FOR index = 1 TO 150
        x = RND * 800: y = RND * 600
        across = 50 * COS(index + frame / 9): down = 50 * SIN(index + frame / 9)
        _MAPTRIANGLE (0, 0)-(63, 0)-(63, 63), texture TO(x - across, y - down)-(x + down, y - across)-(x + across, y + down)
        _MAPTRIANGLE (0, 0)-(0, 63)-(63, 63), texture TO(x - across, y - down)-(x - down, y + across)-(x + across, y + down)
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
