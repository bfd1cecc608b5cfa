' A full disk is error 61, from the statement that has to write.
ON ERROR GOTO trap
OPEN "/dev/full" FOR OUTPUT AS #1
t$ = "close": PRINT #1, "small": CLOSE #1
OPEN "/dev/full" FOR OUTPUT AS #1
t$ = "print": PRINT #1, SPACE$(200000);
ON ERROR GOTO 0
END
trap: PRINT t$; ERR: RESUME NEXT
