' The edit distance between strands of DNA, by filling in a table.
DECLARE FUNCTION Distance% (a$, b$)
DECLARE FUNCTION Min% (a%, b%)
DECLARE FUNCTION Strand$ (length%)

DEFINT A-Z
CONST ROUNDS = 5000

DIM SHARED seed AS LONG
seed = 17
FOR pass = 1 TO ROUNDS
    first$ = Strand$(100 + pass MOD 50)
    second$ = Strand$(100 + pass MOD 37)
    d = Distance(first$, second$)
    total& = total& + d
    IF d > farthest THEN farthest = d
NEXT pass
PRINT "total"; total&
PRINT "farthest"; farthest
END

FUNCTION Distance (a$, b$)
    DIM table(LEN(a$), LEN(b$))
    FOR i = 0 TO LEN(a$): table(i, 0) = i: NEXT
    FOR j = 0 TO LEN(b$): table(0, j) = j: NEXT
    FOR i = 1 TO LEN(a$)
        FOR j = 1 TO LEN(b$)
            IF MID$(a$, i, 1) = MID$(b$, j, 1) THEN cost = 0 ELSE cost = 1
            best = Min(table(i - 1, j) + 1, table(i, j - 1) + 1)
            table(i, j) = Min(best, table(i - 1, j - 1) + cost)
        NEXT j
    NEXT i
    Distance = table(LEN(a$), LEN(b$))
END FUNCTION

FUNCTION Min (a, b)
    IF a < b THEN Min = a ELSE Min = b
END FUNCTION

FUNCTION Strand$ (length)
    FOR i = 1 TO length
        seed = (seed * 2011 + 7) MOD 1000003
        s$ = s$ + MID$("ACGT", seed MOD 4 + 1, 1)
    NEXT i
    Strand$ = s$
END FUNCTION
