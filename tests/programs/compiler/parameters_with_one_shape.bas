' Only one shape reaches Last, and two reach Either.
DIM a(2 TO 4), b(2 TO 4), c(2 TO 4), d(2 TO 5)
ON ERROR GOTO Failed
a(4) = 1: b(4) = 2: c(4) = 3: d(5) = 4
FOR i = 4 TO 5
    Last a(), i: Last b(), i: Either c(), i: Either d(), i
NEXT
END
Failed: PRINT "error"; ERR: RESUME NEXT

SUB Last (x(), i)
    PRINT x(i)
END SUB

SUB Either (x(), i)
    PRINT UBOUND(x); x(i)
END SUB
