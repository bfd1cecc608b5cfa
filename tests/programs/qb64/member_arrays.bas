TYPE Cell
    tags(1 TO 2) AS STRING
END TYPE
TYPE Board
    grid(-1 TO 1, 2) AS INTEGER
    cells(1) _DYNAMIC AS Cell
    AS LONG counts(3), total
END TYPE
DIM boards(1) AS Board, copy AS Board, plain(3) AS LONG
ON ERROR GOTO failed

FOR x = -1 TO 1: FOR y = 0 TO 2: boards(1).grid(x, y) = 10 * x + y: NEXT y, x
PRINT boards(1).grid(-1, 2); boards(1).grid(1, 0); boards(0).grid(1, 0); LEN(copy.grid())
PRINT LBOUND(copy.grid); UBOUND(copy.grid, 2); UBOUND(boards(1).cells)
boards(1).cells(1).tags(2) = "deep"
REDIM _PRESERVE boards(1).cells(4)
copy = boards(1)
boards(1).cells(1).tags(2) = boards(1).cells(1).tags(2) + "er"
PRINT copy.cells(1).tags(2), boards(1).cells(1).tags(2), UBOUND(copy.cells); UBOUND(boards(0).cells)
REDIM _RETAIN copy.cells(1 TO 2)
PRINT copy.cells(1).tags(2); LBOUND(copy.cells)

FillSquares copy.counts()
plain() = copy.counts()
boards(0).counts() = plain()
PRINT plain(2); boards(0).counts(3); Sum(boards(0).counts())
ERASE boards(0).counts
PRINT Sum(boards(0).counts())

PRINT copy.grid(x, 0)
PRINT copy.cells(3).tags(1)
REDIM copy.counts(4)
ERASE copy.cells
PRINT UBOUND(copy.cells)
REDIM other(1 TO 4) AS LONG
other() = plain()
END

failed:
PRINT "error"; ERR
RESUME NEXT

SUB FillSquares (values() AS LONG)
    FOR i = 0 TO UBOUND(values): values(i) = i * i: NEXT
END SUB

FUNCTION Sum& (values() AS LONG)
    FOR i = 0 TO UBOUND(values): total& = total& + values(i): NEXT
    Sum& = total&
END FUNCTION
