' FIELD takes elements and locals. An assignment cuts the tie, and MID$ does not.
OPEN "FIELD.TMP" FOR RANDOM AS #1 LEN = 6
DIM part$(2)
FOR i = 0 TO 2: FIELD #1, 2 * i AS skip$, 2 AS part$(i): NEXT
FIELD #1, 6 AS whole$
LSET whole$ = "aabbcc"
part$(0) = "xx": MID$(part$(1), 2) = "B": RSET part$(2) = "C"
PRINT whole$; " "; part$(0)
Stamp
PRINT whole$
ERASE part$
CLOSE
PRINT LEN(whole$)

SUB Stamp
    FIELD #1, 1 AS first$
    LSET first$ = "!"
END SUB
