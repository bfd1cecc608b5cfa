' Meteors. Turn with Left and Right, thrust with Up, and fire with Space. Esc ends it.
' It shows QB64's images, held keys, a frame limit and synthesized sound.

OPTION _EXPLICIT
CONST FIELD_WIDTH = 800, FIELD_HEIGHT = 600
CONST MAX_METEORS = 80, MAX_SHOTS = 12, MAX_SPARKS = 400

TYPE Body
    AS SINGLE x, y, speedX, speedY, angle, spin, radius
    AS LONG framesLeft
END TYPE

DIM SHARED AS Body ship, meteors(1 TO MAX_METEORS), shots(1 TO MAX_SHOTS), sparks(1 TO MAX_SPARKS)
DIM SHARED AS LONG sky, rock, glow, score, lives, level, frame

SCREEN _NEWIMAGE(FIELD_WIDTH, FIELD_HEIGHT, 32)
_TITLE "Meteors"
_PRINTMODE _KEEPBACKGROUND
PLAY "MB"
sky = PaintSky: rock = PaintRock: glow = PaintGlow
lives = 3
ResetShip

DO
    frame = frame + 1
    _PUTIMAGE , sky
    IF lives > 0 THEN SteerShip ELSE _PRINTSTRING (364, 292), "GAME OVER"
    MoveShots
    MoveMeteors
    MoveSparks
    _PRINTSTRING (12, 8), "Score" + STR$(score) + "   Ships" + STR$(lives) + "   Level" + STR$(level)
    _DISPLAY
    _LIMIT 60
LOOP UNTIL _KEYHIT = _KEY_ESC
SYSTEM

FUNCTION PaintSky&
    DIM AS LONG image, index
    image = _NEWIMAGE(FIELD_WIDTH, FIELD_HEIGHT, 32)
    _DEST image
    FOR index = 0 TO FIELD_HEIGHT - 1
        LINE (0, index)-(FIELD_WIDTH - 1, index), _RGB32(4 + index \ 22, 6, 24 + index \ 11)
    NEXT
    FOR index = 1 TO 500
        PSET (RND * FIELD_WIDTH, RND * FIELD_HEIGHT), _RGB32(255, 40 + RND * 215)
    NEXT
    _DEST 0
    PaintSky = image
END FUNCTION

FUNCTION PaintRock&
    DIM AS LONG image, x, y
    DIM AS SINGLE edge, shade
    image = _NEWIMAGE(128, 128, 32)
    _DEST image
    FOR y = -63 TO 63
        FOR x = -63 TO 63
            edge = 55 + 4 * SIN(5 * _ATAN2(y, x)) + 3 * COS(8 * _ATAN2(y, x) + 1)
            shade = 125 - (x + y) * .7 + 16 * SIN(x / 6) * COS(y / 7) + RND * 18
            IF _HYPOT(x, y) < edge THEN PSET (x + 64, y + 64), _RGB32(shade, shade * .86, shade * .74)
        NEXT
    NEXT
    _DEST 0
    PaintRock = image
END FUNCTION

FUNCTION PaintGlow&
    DIM AS LONG image, x, y
    image = _NEWIMAGE(32, 32, 32)
    _DONTBLEND image
    _DEST image
    FOR y = 0 TO 31
        FOR x = 0 TO 31
            PSET (x, y), _RGB32(255, 200, 90, _MAX(0, 255 - 16 * _HYPOT(x - 15.5, y - 15.5)))
        NEXT
    NEXT
    _DEST 0
    _BLEND image
    PaintGlow = image
END FUNCTION

SUB ResetShip
    ship.x = FIELD_WIDTH / 2: ship.y = FIELD_HEIGHT / 2
    ship.speedX = 0: ship.speedY = 0: ship.radius = 10
    ship.framesLeft = 150 ' Nothing can hit it for this long.
END SUB

SUB SteerShip
    DIM AS LONG index
    ship.spin = .08 * (_KEYDOWN(_KEY_LEFT) - _KEYDOWN(_KEY_RIGHT))
    IF _KEYDOWN(_KEY_UP) THEN
        ship.speedX = ship.speedX + .15 * SIN(ship.angle)
        ship.speedY = ship.speedY - .15 * COS(ship.angle)
        Launch sparks(), ship, ship.angle + _PI + RND * .6 - .3, 4, 5, 20
    END IF
    IF _KEYDOWN(32) _ANDALSO frame MOD 8 = 0 THEN
        Launch shots(), ship, ship.angle, 9, 7, 55
        SOUND 900, 1, .15, ship.x / FIELD_WIDTH * 2 - 1, 2, , 0
    END IF
    ship.speedX = ship.speedX * .99: ship.speedY = ship.speedY * .99
    MoveBody ship
    IF ship.framesLeft MOD 20 > 13 THEN EXIT SUB
    PSET (ship.x + 16 * SIN(ship.angle), ship.y - 16 * COS(ship.angle))
    FOR index = -1 TO 1
        LINE -(ship.x - (4 + 9 * ABS(index)) * SIN(ship.angle + index * .8), ship.y + (4 + 9 * ABS(index)) * COS(ship.angle + index * .8))
    NEXT
    LINE -(ship.x + 16 * SIN(ship.angle), ship.y - 16 * COS(ship.angle))
END SUB

SUB MoveShots
    DIM AS LONG index
    FOR index = 1 TO MAX_SHOTS
        IF shots(index).framesLeft > 0 THEN MoveBody shots(index): DrawBody shots(index), glow
    NEXT
END SUB

SUB MoveSparks
    DIM AS LONG index
    FOR index = 1 TO MAX_SPARKS
        IF sparks(index).framesLeft = 0 THEN _CONTINUE
        sparks(index).radius = sparks(index).radius * .95
        MoveBody sparks(index)
        DrawBody sparks(index), glow
    NEXT
END SUB

SUB MoveMeteors
    DIM AS LONG index, shot, count
    DIM AS Body corner
    FOR index = 1 TO MAX_METEORS
        IF meteors(index).framesLeft = 0 THEN _CONTINUE
        count = count + 1
        MoveBody meteors(index)
        DrawBody meteors(index), rock
        FOR shot = 1 TO MAX_SHOTS
            IF shots(shot).framesLeft > 0 _ANDALSO AreTouching(shots(shot), meteors(index)) THEN
                shots(shot).framesLeft = 0
                BreakMeteor meteors(index)
                EXIT FOR
            END IF
        NEXT
        IF lives > 0 _ANDALSO ship.framesLeft = 0 _ANDALSO AreTouching(ship, meteors(index)) THEN
            Explode ship
            lives = lives - 1
            ResetShip
        END IF
    NEXT
    IF count > 0 THEN EXIT SUB
    level = level + 1
    FOR index = 1 TO _MIN(4 + level, 12)
        Launch meteors(), corner, RND * _PI(2), .6 + RND * level, 56, 2000000000
    NEXT
END SUB

SUB BreakMeteor (meteor AS Body)
    DIM AS Body parent
    DIM AS LONG index
    parent = meteor
    meteor.framesLeft = 0
    score = score + 10
    Explode parent
    IF parent.radius < 20 THEN EXIT SUB
    FOR index = 1 TO 2
        Launch meteors(), parent, RND * _PI(2), 1, parent.radius * .55, parent.framesLeft
    NEXT
END SUB

SUB Explode (origin AS Body)
    DIM AS LONG index
    FOR index = 1 TO 30
        Launch sparks(), origin, RND * _PI(2), RND * 4, 4 + RND * 10, 40
    NEXT
    IF PLAY(1) < .1 THEN SOUND 100, 3, .3, origin.x / FIELD_WIDTH * 2 - 1, 7, , 1
END SUB

' Starts the first unused one of the bodies from the position of the origin.
SUB Launch (bodies() AS Body, origin AS Body, direction, speed, radius, frameCount AS LONG)
    DIM AS LONG index
    FOR index = 1 TO UBOUND(bodies)
        IF bodies(index).framesLeft > 0 THEN _CONTINUE
        bodies(index) = origin
        bodies(index).speedX = origin.speedX + speed * SIN(direction)
        bodies(index).speedY = origin.speedY - speed * COS(direction)
        bodies(index).spin = RND * .06 - .03
        bodies(index).radius = radius
        bodies(index).framesLeft = frameCount
        EXIT SUB
    NEXT
END SUB

SUB MoveBody (item AS Body)
    item.x = item.x + item.speedX: item.x = item.x - FIELD_WIDTH * INT(item.x / FIELD_WIDTH)
    item.y = item.y + item.speedY: item.y = item.y - FIELD_HEIGHT * INT(item.y / FIELD_HEIGHT)
    item.angle = item.angle + item.spin
    item.framesLeft = _MAX(0, item.framesLeft - 1)
END SUB

FUNCTION AreTouching& (first AS Body, second AS Body)
    AreTouching = _HYPOT(first.x - second.x, first.y - second.y) < (first.radius + second.radius) * .85
END FUNCTION

' Draws a square image as two triangles, rotated by the body's angle.
SUB DrawBody (item AS Body, image AS LONG)
    DIM AS SINGLE u, v, x, y, last
    u = item.radius * 1.4 * COS(item.angle): v = item.radius * 1.4 * SIN(item.angle)
    x = item.x: y = item.y: last = _WIDTH(image) - 1
    _MAPTRIANGLE _SEAMLESS (0, 0)-(last, 0)-(last, last), image TO (x + u, y + v)-(x - v, y + u)-(x - u, y - v)
    _MAPTRIANGLE _SEAMLESS (0, 0)-(0, last)-(last, last), image TO (x + u, y + v)-(x + v, y - u)-(x - u, y - v)
END SUB
