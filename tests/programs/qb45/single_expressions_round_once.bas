' The operators of a SINGLE expression keep more digits than a SINGLE until the result is used.
price = 19.99
PRINT INT(price * 100); price * 100
a = 1.15: b = 4.07: c = .97
PRINT a + b + c; 1.15 + 4.07 + .97
' A store, an argument, a comparison and a function's result all round.
big = 16777216
stored = big + 1: PRINT stored - big; big + 1 - big
PRINT Same(big + 1) - big; big + 1 = big; Following(big) - big
SELECT CASE big + 1
    CASE big: PRINT "rounded"
END SELECT
CONST THIRD = 1 / 3
PRINT CDBL(THIRD)
' Only the result must fit a SINGLE.
huge = 1E+38: PRINT huge * 10 / 100
' A vectorized loop gives the same results.
DIM x(40), y(40)
FOR i% = 0 TO 40: x(i%) = i% + 1.5: y(i%) = big: NEXT
FOR i% = 0 TO 40: y(i%) = y(i%) + x(i%) - big: NEXT
FOR i% = 0 TO 8: PRINT y(i%);: NEXT
PRINT

FUNCTION Same (value)
    Same = value
END FUNCTION

FUNCTION Following (value)
    Following = value + 1
END FUNCTION
