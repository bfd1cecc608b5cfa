' DATA keeps case and inner spaces, ends at a colon, and is found from a procedure too.
DATA New York, 12 high st
later: DATA 1,,&HFF,it's: PRINT "after"
READ a$, b$: PRINT a$; "|"; b$
Again
SUB Again
    RESTORE later
    READ x, y, z%, s$
    PRINT x; y; z%; s$
END SUB
