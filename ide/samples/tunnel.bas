' Tunnel. Esc ends it.
' It shows QB64's _MEM, which writes straight into the pixels of an image.

OPTION _EXPLICIT
CONST COLUMNS = 640, ROWS = 400, PIXEL_COUNT = COLUMNS * ROWS

DIM AS _UNSIGNED _BYTE angles(PIXEL_COUNT - 1), depths(PIXEL_COUNT - 1), lights(PIXEL_COUNT - 1)
DIM AS LONG x, y, index, frame, level
DIM AS SINGLE distance
DIM pixels AS _MEM

SCREEN _NEWIMAGE(COLUMNS, ROWS, 32)
_TITLE "Tunnel"
pixels = _MEMIMAGE(0)

' A byte wraps around at 256, which repeats the pattern along the wall.
FOR y = -ROWS / 2 TO ROWS / 2 - 1
    FOR x = -COLUMNS / 2 TO COLUMNS / 2 - 1
        distance = _HYPOT(x, y) + 1
        angles(index) = _ATAN2(y, x) * 256 / _PI
        depths(index) = 24000 / distance
        lights(index) = _MIN(255, distance * 1.2)
        index = index + 1
    NEXT
NEXT

DO
    frame = frame + 1
    FOR index = 0 TO PIXEL_COUNT - 1
        level = ((angles(index) + frame) XOR (depths(index) + 3 * frame)) AND 255
        level = level * lights(index) \ 255
        _MEMPUT pixels, pixels.OFFSET + 4 * index, _RGB32(level, level \ 2, lights(index) \ 2) AS _UNSIGNED LONG
    NEXT
    _DISPLAY
    _LIMIT 60
LOOP UNTIL _KEYHIT = _KEY_ESC
_MEMFREE pixels
SYSTEM
