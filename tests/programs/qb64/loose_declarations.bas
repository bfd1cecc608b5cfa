$CONSOLE:ONLY
ON ERROR GOTO report
DIM fixed(3)
REDIM _PRESERVE fixed(5)
PRINT UBOUND(fixed); UBOUND(undeclared)
Twice 4
PRINT Twice(5)
RESTORE numbers: READ first: PRINT first
SYSTEM
DATA 1
report: PRINT "error"; ERR: RESUME NEXT

FUNCTION Twice (n)
    Twice = 2 * n
END FUNCTION

SUB Twice (n)
    PRINT n; n
    numbers: DATA 2
END SUB
