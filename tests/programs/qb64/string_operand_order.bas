' QB64 calls the functions in a concatenation from right to left, and then reads its variables.
$CONSOLE:ONLY
DIM SHARED trace$
text$ = trace$ + "|" + Mark$("a") + LCASE$(Mark$("B")) + Mark$("c") + "|" + trace$
PRINT text$
SYSTEM

FUNCTION Mark$ (letter$)
    trace$ = trace$ + letter$
    Mark$ = letter$
END FUNCTION
