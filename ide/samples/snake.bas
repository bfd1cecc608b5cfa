' Snake. Steer with the arrow keys, eat the hearts, and touch nothing else.
' It shows a game loop: read a key, move, draw, wait.

DEFINT A-Z
CONST WIDE = 38, HIGH = 20 ' in squares; a square is two characters wide
CONST RING = WIDE * HIGH
CONST EMPTY = 0, WALL = 1, BODY = 2, FOOD = 3

TYPE Square
    x AS INTEGER
    y AS INTEGER
END TYPE

DIM SHARED board(0 TO WIDE + 1, 0 TO HIGH + 1)
DIM SHARED heading AS Square

RANDOMIZE TIMER
DO
    score = PlayGame
    IF score > best THEN best = score
    COLOR 15
    LOCATE 12, 19
    PRINT USING " Best ###   Space plays again, Esc ends "; best;
    DO
        pressed$ = INPUT$(1)
    LOOP UNTIL pressed$ = " " OR pressed$ = CHR$(27)
LOOP WHILE pressed$ = " "
COLOR 7
CLS

' Plays until the snake crashes, and returns the score.
FUNCTION PlayGame
    ' The snake is a queue in a ring: each move adds a square at the head,
    ' and takes one from the tail unless the snake is still growing.
    DIM snake(0 TO RING - 1) AS Square, ahead AS Square

    NewBoard
    ahead.x = 5: ahead.y = HIGH \ 2
    heading.x = 1: heading.y = 0
    growth = 4
    DO
        IF board(ahead.x, ahead.y) = FOOD THEN
            score = score + 1
            growth = growth + 3
            AddFood
        END IF
        snake(head) = ahead
        head = (head + 1) MOD RING
        Mark ahead.x, ahead.y, BODY

        IF growth > 0 THEN
            growth = growth - 1
        ELSE
            Mark snake(tail).x, snake(tail).y, EMPTY
            tail = (tail + 1) MOD RING
        END IF
        COLOR 7: LOCATE 1, 70: PRINT "Score"; score;

        Pause .06 + 1 / (12 + score)
        pressed$ = INKEY$
        IF pressed$ = CHR$(27) THEN EXIT DO
        Steer pressed$
        ahead.x = ahead.x + heading.x
        ahead.y = ahead.y + heading.y
        found = board(ahead.x, ahead.y)
    LOOP UNTIL found = WALL OR found = BODY
    PlayGame = score
END FUNCTION

SUB NewBoard
    CLS
    COLOR 7: LOCATE 1, 1, 0: PRINT "Snake    Arrows steer, Esc gives up";
    FOR y = 0 TO HIGH + 1
        FOR x = 0 TO WIDE + 1
            edge = x = 0 OR x > WIDE OR y = 0 OR y > HIGH
            IF edge THEN Mark x, y, WALL ELSE Mark x, y, EMPTY
        NEXT x
    NEXT y
    AddFood
END SUB

SUB AddFood
    DO
        x = INT(RND * WIDE) + 1
        y = INT(RND * HIGH) + 1
    LOOP UNTIL board(x, y) = EMPTY
    Mark x, y, FOOD
END SUB

' Puts a thing on the board and on the screen.
SUB Mark (x, y, thing)
    board(x, y) = thing
    LOCATE y + 2, 2 * x + 1
    SELECT CASE thing
        CASE EMPTY: PRINT "  ";
        CASE WALL: COLOR 9: PRINT STRING$(2, 177);
        CASE BODY: COLOR 10: PRINT STRING$(2, 219);
        CASE FOOD: COLOR 12: PRINT CHR$(3); " ";
    END SELECT
END SUB

SUB Steer (pressed$)
    SELECT CASE pressed$
        CASE CHR$(0) + "H": y = -1
        CASE CHR$(0) + "P": y = 1
        CASE CHR$(0) + "K": x = -1
        CASE CHR$(0) + "M": x = 1
        CASE ELSE: EXIT SUB
    END SELECT
    turnsBack = x = -heading.x AND y = -heading.y
    IF NOT turnsBack THEN heading.x = x: heading.y = y
END SUB

SUB Pause (seconds!)
    started! = TIMER
    DO: LOOP UNTIL ABS(TIMER - started!) >= seconds!
END SUB
