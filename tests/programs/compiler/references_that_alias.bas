' A parameter becomes a copy only where nothing could tell.
DIM SHARED total%, word$
REDIM SHARED cells%(3)
FOR i% = 1 TO 2
    total% = 1: word$ = "ab"
    Twice total%, total%
    Grow word$
    cells%(1) = i%
    Move cells%(1)
    PRINT total%; word$; cells%(1); word$ + Spoil$
NEXT

SUB Twice (source%, target%)
    target% = target% + source%
    target% = target% + source%
END SUB

SUB Grow (text$)
    word$ = word$ + text$
    word$ = word$ + text$
END SUB

SUB Move (cell%)
    REDIM PRESERVE cells%(UBOUND(cells%) * 100)
    cell% = cell% + 10
END SUB

FUNCTION Spoil$
    word$ = STRING$(5000, "x")
    Spoil$ = "!"
END FUNCTION
