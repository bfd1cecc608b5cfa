' A DEFtype holds for all that stands below it, procedures included.
x = 1.5: PRINT x; Whole(1.5); Plain(1.5)
DEFINT A-Z
FUNCTION Whole (n)
    Whole = n
END FUNCTION
DEFSNG A-Z
FUNCTION Plain (n)
    Plain = n
END FUNCTION
