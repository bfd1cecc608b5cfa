' COMMON items pair up by order. Open files and the cursor carry over.
DIM fixed%(1 TO 2)
COMMON SHARED score, who$, fixed%(), names$()
size = 3: REDIM names$(size)
score = 120: who$ = "Ann": fixed%(2) = 7: names$(3) = "last": other = 1
OPEN "KEPT.TMP" FOR OUTPUT AS #1
PRINT #1, "before ";
ON ERROR GOTO trap
CHAIN "absent"
PRINT "leaving ";
HandOver
trap: PRINT "error"; ERR: RESUME NEXT

SUB HandOver
    CHAIN "PARTS\SECOND"
END SUB
