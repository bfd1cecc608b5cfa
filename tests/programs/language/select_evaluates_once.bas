' The value is computed once, and the tests only until one holds.
SELECT CASE Noisy(2)
CASE Noisy(1), Noisy(2) TO Noisy(3), Noisy(4): PRINT "first"
CASE Noisy(5): PRINT "wrong"
END SELECT
n% = 3
SELECT CASE n%
CASE 100000, IS < 0: PRINT "wrong"
CASE ELSE: PRINT "else"
END SELECT
FUNCTION Noisy (n)
    PRINT n;
    Noisy = n
END FUNCTION
