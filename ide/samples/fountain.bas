' Fountain. Move the mouse to carry it, and hold the button for more. Esc ends it.
' It shows QB64's 32-bit colour, alpha blending and the mouse.

OPTION _EXPLICIT
CONST DROP_COUNT = 4000

TYPE Drop
    AS SINGLE x, y, speedX, speedY
    tint AS _UNSIGNED LONG
END TYPE

DIM drops(0 TO DROP_COUNT - 1) AS Drop
DIM AS LONG index, newest, sourceX, sourceY
DIM AS SINGLE hue, angle, speed

SCREEN _NEWIMAGE(800, 600, 32)
_TITLE "Fountain"
sourceX = 400: sourceY = 520

DO
    DO WHILE _MOUSEINPUT
        sourceX = _MOUSEX: sourceY = _MOUSEY
    LOOP
    hue = (hue + 1) MOD 360
    FOR index = 1 TO _IIF(_MOUSEBUTTON(1), 80, 20)
        newest = (newest + 1) MOD DROP_COUNT
        angle = (RND - RND) * .5: speed = 7 + RND * 4
        drops(newest).x = sourceX: drops(newest).speedX = speed * SIN(angle)
        drops(newest).y = sourceY: drops(newest).speedY = -speed * COS(angle)
        drops(newest).tint = _HSBA32(hue, 70, 100, 70)
    NEXT

    ' A nearly transparent box fades the earlier frames into trails.
    LINE (0, 0)-(799, 599), _RGBA32(0, 0, 12, 36), BF
    FOR index = 0 TO DROP_COUNT - 1
        drops(index).speedY = drops(index).speedY + .13
        IF drops(index).y > 595 THEN drops(index).speedY = -ABS(drops(index).speedY) * .5
        drops(index).x = drops(index).x + drops(index).speedX
        drops(index).y = drops(index).y + drops(index).speedY
        LINE (drops(index).x, drops(index).y)-STEP(2, 2), drops(index).tint, BF
    NEXT
    _DISPLAY
    _LIMIT 60
LOOP UNTIL _KEYHIT = _KEY_ESC
SYSTEM
