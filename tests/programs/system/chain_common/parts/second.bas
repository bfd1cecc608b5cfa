DIM pair%(1 TO 2)
COMMON points, player$, pair%(), list$(), extra
READ word$
PRINT POS(0); points; player$; pair%(2); UBOUND(list$); list$(3); extra; other; word$
PRINT #1, "after"
RUN "third.bas"
DATA own
