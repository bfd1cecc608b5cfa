FOR i% = 1 TO 9
    n% = Outer%(i%)
NEXT

FUNCTION Outer% (n%)
    Outer% = Inner%(n% - 4) + 1
END FUNCTION

FUNCTION Inner% (n%)
    Inner% = 100 \ n%
END FUNCTION
