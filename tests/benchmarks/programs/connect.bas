' Four in a row: the computer plays itself, looking ahead with alpha-beta pruning.
DECLARE FUNCTION Search (board(), player, depth, alpha, beta)
DECLARE FUNCTION Longest (board(), col, row)
DECLARE FUNCTION Count (board(), col, row, dx, dy)
CONST COLS = 7, ROWS = 6, AHEAD = 10
DIM SHARED height(1 TO COLS), nodes&, choice
DIM board(1 TO COLS, 1 TO ROWS)

player = 1
FOR turn = 1 TO 24
    value = Search(board(), player, AHEAD, -1000, 1000)
    height(choice) = height(choice) + 1
    board(choice, height(choice)) = player
    game$ = game$ + CHR$(48 + choice)
    IF Longest(board(), choice, height(choice)) >= 4 THEN EXIT FOR
    player = -player
NEXT
PRINT "Game "; game$
PRINT "Nodes"; nodes&

FUNCTION Count (board(), col, row, dx, dy)
    x = col + dx: y = row + dy
    DO WHILE x >= 1 AND x <= COLS AND y >= 1 AND y <= ROWS
        IF board(x, y) <> board(col, row) THEN EXIT DO
        n = n + 1: x = x + dx: y = y + dy
    LOOP
    Count = n
END FUNCTION

FUNCTION Longest (board(), col, row)
    best = Count(board(), col, row, 0, -1)
    FOR dy = -1 TO 1
        n = Count(board(), col, row, 1, dy) + Count(board(), col, row, -1, -dy)
        IF n > best THEN best = n
    NEXT
    Longest = best + 1
END FUNCTION

FUNCTION Search (board(), player, depth, alpha, beta)
    best = -999
    FOR col = 1 TO COLS
        IF height(col) < ROWS THEN
            nodes& = nodes& + 1
            height(col) = height(col) + 1: board(col, height(col)) = player
            n = Longest(board(), col, height(col))
            IF n >= 4 THEN
                score = 100 + depth
            ELSEIF depth = 1 THEN
                score = n * 3 - ABS(col - 4)
            ELSE
                IF best > alpha THEN floor = best ELSE floor = alpha
                score = -Search(board(), -player, depth - 1, -beta, -floor)
            END IF
            board(col, height(col)) = 0: height(col) = height(col) - 1
            IF score > best THEN best = score: IF depth = AHEAD THEN choice = col
            IF best >= beta THEN EXIT FOR
        END IF
    NEXT
    Search = best
END FUNCTION
