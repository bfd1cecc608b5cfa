' Particles at fractional positions: translucent PSET, POINT, and a fade each frame.
$CONSOLE:ONLY
TYPE Particle
    AS SINGLE x, y, dx, dy
END TYPE
DIM particles(1 TO 20000) AS Particle
DIM AS LONG canvas, frame, index
canvas = _NEWIMAGE(640, 480, 32)
_DEST canvas: _SOURCE canvas
CLS
FOR index = 1 TO 20000
    particles(index).x = 320: particles(index).y = 240
    particles(index).dx = INT(RND * 256 - 128) / 32: particles(index).dy = INT(RND * 256 - 128) / 32
NEXT
FOR frame = 1 TO 300
    LINE (0, 0)-(639, 479), _RGBA32(0, 0, 0, 20), BF
    FOR index = 1 TO 20000
        x = particles(index).x + particles(index).dx
        y = particles(index).y + particles(index).dy
        IF x < 0 OR x > 639 THEN particles(index).dx = -particles(index).dx
        IF y < 0 OR y > 479 THEN particles(index).dy = -particles(index).dy
        particles(index).x = x: particles(index).y = y
        PSET (x, y), _RGB32(_RED32(POINT(x, y)) + 40, index AND 255, 60)
        PSET (x + 1, y), _RGBA32(255, 200, 100, 90)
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
