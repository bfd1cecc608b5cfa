' The quotient is only taken of a number that is not negative, so it tells nothing of the remainder.
DIM a(7) AS INTEGER
READ x%, n%
DATA -20, 40
FOR i% = 1 TO n%
    IF x% >= 0 THEN a(i% AND 7) = x% \ 10 ELSE a(i% AND 3) = x% MOD 10
NEXT
PRINT a(1)
