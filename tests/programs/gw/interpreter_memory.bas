10 REM Arrays are in the default segment, and a string's length takes one byte.
20 DIM A%(9): A%(3) = 513: S$ = "text"
30 PRINT PEEK(VARPTR(A%(3))); PEEK(VARPTR(A%(3)) + 1)
40 V = VARPTR(S$): PRINT PEEK(V); CHR$(PEEK(PEEK(V + 1) + 256 * PEEK(V + 2)))
50 PRINT PEEK(41); PEEK(92)
