' Digs a maze and then finds the way through it, both by backtracking:
' try a step, and if it leads nowhere, come back and try another.

DEFINT A-Z
CONST WIDE = 39, HIGH = 21 ' both odd, as walls and rooms alternate
CONST ROCK = 0, PASSAGE = 1, ROUTE = 2

DIM SHARED maze(1 TO WIDE, 1 TO HIGH)
DIM SHARED dx(0 TO 3), dy(0 TO 3)

FOR way = 0 TO 3
    READ dx(way), dy(way)
NEXT way
DATA 1, 0,  0, 1,  -1, 0,  0, -1

RANDOMIZE TIMER
Dig 2, 2
Show
PRINT "Go from the top left to the bottom right. Press a key to be shown."
SLEEP
steps = Solve(2, 2)
Show
PRINT "The way through is"; steps; "steps long."

' Opens a room, then tunnels to each next room that is still solid rock.
SUB Dig (x, y)
    maze(x, y) = PASSAGE
    first = INT(RND * 4)
    turn = 1 + 2 * INT(RND * 2) ' clockwise or anticlockwise
    FOR try = 0 TO 3
        way = (first + try * turn) MOD 4
        toX = x + 2 * dx(way)
        toY = y + 2 * dy(way)
        IF toX > 1 AND toX < WIDE AND toY > 1 AND toY < HIGH THEN
            IF maze(toX, toY) = ROCK THEN
                maze(x + dx(way), y + dy(way)) = PASSAGE
                Dig toX, toY
            END IF
        END IF
    NEXT try
END SUB

' Marks the route from here to the exit and returns its length, or 0.
FUNCTION Solve (x, y)
    IF maze(x, y) <> PASSAGE THEN EXIT FUNCTION
    maze(x, y) = ROUTE
    IF x = WIDE - 1 AND y = HIGH - 1 THEN Solve = 1: EXIT FUNCTION
    FOR way = 0 TO 3
        length = Solve(x + dx(way), y + dy(way))
        IF length > 0 THEN Solve = length + 1: EXIT FUNCTION
    NEXT way
    maze(x, y) = PASSAGE
END FUNCTION

SUB Show
    CLS
    FOR y = 1 TO HIGH
        FOR x = 1 TO WIDE
            SELECT CASE maze(x, y)
                CASE ROCK: COLOR 3: PRINT STRING$(2, 219);
                CASE PASSAGE: PRINT "  ";
                CASE ROUTE: COLOR 14: PRINT STRING$(2, 176);
            END SELECT
        NEXT x
        PRINT
    NEXT y
    COLOR 7
END SUB
