DIM SHARED s$
DIM a$(1)
FOR i = 1 TO 3
    s$ = CHR$(64 + i) + s$
    a$(1) = LEFT$(a$(1), 1) + STR$(i) + a$(1)
    t$ = t$ + "." + t$
    u$ = RIGHT$(u$ + "x", 2) + u$
NEXT
PRINT s$; "|"; a$(1); "|"; t$; "|"; u$
s$ = Change$ + s$
PRINT s$

FUNCTION Change$
    s$ = "new"
    Change$ = "got "
END FUNCTION
