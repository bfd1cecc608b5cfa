' RUN with a line clears the variables and the DATA pointer, also from a procedure.
DATA 1, 2
READ n: Restart
100 PRINT n;: READ n: PRINT n
SUB Restart
    RUN 100
END SUB
