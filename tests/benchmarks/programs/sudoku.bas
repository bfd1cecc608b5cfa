' Sudoku by backtracking. Each puzzle is a shuffled pattern with most of its cells rubbed out.
DECLARE FUNCTION Allowed% (row%, col%, digit%)
DECLARE FUNCTION Solve% (cell%)

DEFINT A-Z
CONST ROUNDS = 250, FALSE = 0, TRUE = NOT FALSE

DIM SHARED grid(0 TO 8, 0 TO 8), guesses AS LONG

seed& = 37
FOR puzzle = 1 TO ROUNDS
    FOR row = 0 TO 8
        FOR col = 0 TO 8
            seed& = (seed& * 2011 + 7) MOD 1000003
            grid(row, col) = (row * 3 + row \ 3 + col * 4 + puzzle) MOD 9 + 1
            IF seed& MOD 100 < 62 THEN grid(row, col) = 0
        NEXT col
    NEXT row
    IF Solve(0) THEN check& = (check& * 31 + grid(0, 0) * 10 + grid(8, 8)) MOD 1000003
NEXT puzzle
PRINT "guesses"; guesses
PRINT "check"; check&
END

FUNCTION Allowed (row, col, digit)
    Allowed = FALSE
    FOR i = 0 TO 8
        IF grid(row, i) = digit OR grid(i, col) = digit THEN EXIT FUNCTION
    NEXT i
    top = (row \ 3) * 3
    side = (col \ 3) * 3
    FOR r = top TO top + 2
        FOR c = side TO side + 2
            IF grid(r, c) = digit THEN EXIT FUNCTION
        NEXT c
    NEXT r
    Allowed = TRUE
END FUNCTION

FUNCTION Solve (cell)
    IF cell = 81 THEN Solve = TRUE: EXIT FUNCTION
    row = cell \ 9
    col = cell MOD 9
    IF grid(row, col) THEN Solve = Solve(cell + 1): EXIT FUNCTION
    FOR digit = 1 TO 9
        IF Allowed(row, col, digit) THEN
            guesses = guesses + 1
            grid(row, col) = digit
            IF Solve(cell + 1) THEN Solve = TRUE: EXIT FUNCTION
            grid(row, col) = 0
        END IF
    NEXT digit
    Solve = FALSE
END FUNCTION
