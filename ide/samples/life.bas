' Conway's Game of Life. A cell with three live neighbours is born, and one
' with two or three lives on. It shows arrays of two dimensions, and how
' half blocks double the rows of the text screen.

DEFINT A-Z
CONST WIDE = 80, HIGH = 44

DIM SHARED alive(0 TO WIDE - 1, 0 TO HIGH - 1)

RANDOMIZE TIMER
CLS
Scatter
DO
    Show
    COLOR 7
    LOCATE 23, 1
    PRINT USING "Generation #####    Space starts afresh, Esc ends"; age&;

    started! = TIMER
    DO
        pressed$ = INKEY$
    LOOP UNTIL pressed$ <> "" OR ABS(TIMER - started!) >= .1

    IF pressed$ = " " THEN
        Scatter
        age& = 0
    ELSE
        Breed
        age& = age& + 1
    END IF
LOOP UNTIL pressed$ = CHR$(27)
CLS

SUB Scatter
    FOR y = 0 TO HIGH - 1
        FOR x = 0 TO WIDE - 1
            IF RND < .3 THEN alive(x, y) = 1 ELSE alive(x, y) = 0
        NEXT x
    NEXT y
END SUB

' The world wraps around: MOD joins each edge to the opposite one.
SUB Breed
    DIM crowd(0 TO WIDE - 1, 0 TO HIGH - 1) ' live cells in each 3 by 3
    FOR y = 0 TO HIGH - 1
        FOR x = 0 TO WIDE - 1
            IF alive(x, y) THEN
                FOR down = y + HIGH - 1 TO y + HIGH + 1
                    FOR across = x + WIDE - 1 TO x + WIDE + 1
                        column = across MOD WIDE: row = down MOD HIGH
                        crowd(column, row) = crowd(column, row) + 1
                    NEXT across
                NEXT down
            END IF
        NEXT x
    NEXT y

    FOR y = 0 TO HIGH - 1
        FOR x = 0 TO WIDE - 1
            neighbours = crowd(x, y) - alive(x, y)
            IF neighbours = 3 THEN alive(x, y) = 1
            IF neighbours < 2 OR neighbours > 3 THEN alive(x, y) = 0
        NEXT x
    NEXT y
END SUB

' A character shows two cells: neither, the upper, the lower, or both.
SUB Show
    glyphs$ = " " + CHR$(223) + CHR$(220) + CHR$(219)
    COLOR 11
    FOR y = 0 TO HIGH - 1 STEP 2
        row$ = ""
        FOR x = 0 TO WIDE - 1
            pair = alive(x, y) + 2 * alive(x, y + 1)
            row$ = row$ + MID$(glyphs$, pair + 1, 1)
        NEXT x
        LOCATE y \ 2 + 1, 1, 0
        PRINT row$;
    NEXT y
END SUB
