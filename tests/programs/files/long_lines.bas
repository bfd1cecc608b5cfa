' Lines and values that are longer than any buffer come back whole.
OPEN "LONG.TMP" FOR OUTPUT AS #1
FOR size& = 1 TO 300001 STEP 60000
    PRINT #1, STRING$(size&, "x")
    WRITE #1, STRING$(size&, ","), size&
NEXT
CLOSE
OPEN "LONG.TMP" FOR INPUT AS #1
DO UNTIL EOF(1)
    LINE INPUT #1, plain$
    INPUT #1, quoted$, size&
    PRINT LEN(plain$) = size& AND quoted$ = STRING$(size&, ",");
LOOP
SEEK #1, 1
PRINT LEN(INPUT$(LOF(1), #1)); EOF(1)
