' PRINT and _PRINTSTRING on a 32-bit image. The last frame prints spaces, since the fonts differ.
$CONSOLE:ONLY
DIM AS LONG canvas, frame, row
canvas = _NEWIMAGE(800, 600, 32)
_DEST canvas
message$ = "The quick brown fox jumps over the lazy dog, again and again."
FOR frame = 1 TO 500
    IF frame = 500 THEN message$ = SPACE$(LEN(message$))
    CLS , _RGB32(0, 0, 40)
    _PRINTMODE _FILLBACKGROUND
    FOR row = 1 TO 30
        COLOR _RGB32(row * 8, 255, frame), _RGB32(row, row, 90)
        LOCATE row, 1 + row MOD 7: PRINT message$;
    NEXT
    _PRINTMODE _KEEPBACKGROUND
    FOR row = 1 TO 30
        _PRINTSTRING (RND * 400, RND * 590), message$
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
