' The checks of a counted loop are made ahead of it, but the error comes where it would have.
n = 5
DIM a%(n)
ON ERROR GOTO failed
FOR i% = 3 TO n + 2
    a%(i%) = a%(i% - 1) + i%
NEXT
PRINT a%(5); i%
END
failed:
PRINT "error"; ERR; "at"; i%; a%(5)
RESUME NEXT
