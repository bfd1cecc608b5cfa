' Bricks. Move the bat with the arrow keys, stop it with Down, and clear the wall.
' It shows sprites made with GET, sounds, and a frame that waits for the monitor.

DEFINT A-Z
CONST ACROSS = 13, DOWN = 6, BRICKW = 24, BRICKH = 9
CONST WALLX = 4, WALLY = 34, CEILING = 14
CONST BATW = 44, BATY = 188, BALLSIZE = 5

DIM SHARED standing(0 TO ACROSS - 1, 0 TO DOWN - 1), ball(0 TO 15)
DIM SHARED score, lives, bricksLeft, batX, quit

SCREEN 13
PLAY "MB"
CIRCLE (2, 2), 2, 15, , , 1: PAINT (2, 2), 15
GET (0, 0)-(BALLSIZE - 1, BALLSIZE - 1), ball

lives = 3
DO
    IF bricksLeft = 0 THEN level = level + 1: BuildWall
    PlayBall 1.2 + level * .3
LOOP UNTIL lives = 0 OR quit
COLOR 15
LOCATE 15, 16: PRINT "GAME OVER"
PLAY "MF T180 O2 L8 G E C2"

SUB BuildWall
    CLS
    LINE (0, CEILING - 3)-(319, 199), 23, BF
    LINE (WALLX, CEILING)-(319 - WALLX, 199), 0, BF
    FOR row = 0 TO DOWN - 1
        FOR column = 0 TO ACROSS - 1
            standing(column, row) = -1
            DrawBrick column, row, 40 + row * 3
        NEXT
    NEXT
    bricksLeft = ACROSS * DOWN
    batX = 160 - BATW \ 2
END SUB

' The colour 72 further on is a darker shade of the same hue.
SUB DrawBrick (column, row, shade)
    x = WALLX + column * BRICKW: y = WALLY + row * BRICKH
    IF shade THEN shadow = shade + 72
    LINE (x, y)-STEP(BRICKW - 2, BRICKH - 2), shadow, BF
    LINE (x, y)-STEP(BRICKW - 3, BRICKH - 3), shade, BF
END SUB

SUB MoveBat (by)
    LINE (batX, BATY)-STEP(BATW - 1, 3), 0, BF
    batX = batX + by
    IF batX < WALLX THEN batX = WALLX
    IF batX > 320 - WALLX - BATW THEN batX = 320 - WALLX - BATW
    LINE (batX, BATY)-STEP(BATW - 1, 3), 11, BF
END SUB

SUB ShowScore
    COLOR 14
    LOCATE 1, 2: PRINT USING "Score #####"; score;
    LOCATE 1, 33: PRINT "Balls"; lives;
END SUB

' Plays until the ball is lost or the wall is gone.
SUB PlayBall (speed!)
    x! = batX + BATW / 2: y! = BATY - 10
    dx! = speed! * .4: dy! = -speed!
    ShowScore
    DO
        SELECT CASE INKEY$
            CASE CHR$(0) + "K": heading = -3
            CASE CHR$(0) + "M": heading = 3
            CASE CHR$(0) + "P": heading = 0
            CASE CHR$(27): quit = -1
        END SELECT
        MoveBat heading

        IF Blocked(x! + dx!, y!) THEN dx! = -dx! ELSE x! = x! + dx!
        IF Blocked(x!, y! + dy!) THEN dy! = -dy! ELSE y! = y! + dy!
        offCentre! = (x! + BALLSIZE / 2 - batX) / BATW - .5
        IF dy! > 0 AND y! > BATY - BALLSIZE AND y! < BATY AND ABS(offCentre!) < .55 THEN
            dx! = offCentre! * 3 * speed!: dy! = -dy!
            SOUND 220, .6
        END IF

        ' A second PUT undoes the first.
        PUT (x!, y!), ball
        WAIT &H3DA, 8, 8: WAIT &H3DA, 8
        PUT (x!, y!), ball
        lost = y! + dy! > 199 - BALLSIZE
    LOOP UNTIL lost OR bricksLeft = 0 OR quit
    IF lost THEN lives = lives - 1: ShowScore: PLAY "MF T255 O1 L16 E D C4 MB"
END SUB

' Whether the ball would meet a wall or a brick here. A brick breaks.
FUNCTION Blocked (x!, y!)
    Blocked = x! < WALLX OR x! > 320 - WALLX - BALLSIZE OR y! < CEILING
    column = INT((x! + BALLSIZE / 2 - WALLX) / BRICKW)
    row = INT((y! + BALLSIZE / 2 - WALLY) / BRICKH)
    IF row < 0 OR row >= DOWN OR column < 0 OR column >= ACROSS THEN EXIT FUNCTION
    IF NOT standing(column, row) THEN EXIT FUNCTION

    standing(column, row) = 0
    DrawBrick column, row, 0
    bricksLeft = bricksLeft - 1
    score = score + DOWN - row
    ShowScore
    SOUND 900 - row * 80, .6
    Blocked = -1
END FUNCTION
