' Each mistake raises its classic number.
ON ERROR GOTO trap
OPEN "A.TMP" FOR OUTPUT AS #1
t$ = "opened twice": OPEN "a.tmp" FOR APPEND AS #2
t$ = "kill while open": KILL "A.TMP"
t$ = "rename while open": NAME "A.TMP" AS "B.TMP"
t$ = "get from text": GET #1
t$ = "number 0": OPEN "B.TMP" FOR OUTPUT AS #0
t$ = "number 256": OPEN "B.TMP" FOR OUTPUT AS #256
t$ = "no folder": OPEN "NONE\B.TMP" FOR OUTPUT AS #2
t$ = "no name": OPEN "" FOR OUTPUT AS #2
t$ = "wildcard": OPEN "*.TMP" FOR INPUT AS #2
t$ = "a folder": OPEN "." FOR INPUT AS #2
t$ = "no such mode": OPEN "X", 2, "B.TMP"
t$ = "serial port": OPEN "COM1:300,N,8" FOR RANDOM AS #2
t$ = "no length": OPEN "B.TMP" FOR RANDOM AS #2 LEN = 0
OPEN "B.TMP" FOR RANDOM AS #2 LEN = 2
t$ = "long variable": PUT #2, 1, n&
FIELD #2, 2 AS f$
t$ = "variable with FIELD": GET #2, 1, n%
t$ = "seek 0": SEEK #2, 0
t$ = "ioctl": IOCTL #2, "x"
RESET
t$ = "name taken": NAME "A.TMP" AS "b.tmp"
OPEN "A.TMP" FOR BINARY ACCESS READ AS #1
t$ = "read only": PUT #1, 1, n%
OPEN "A.TMP" FOR INPUT AS #2
t$ = "print to input": PRINT #2, "x"
t$ = "too few bytes": s$ = INPUT$(1, 2)
END
trap: PRINT t$; ERR: RESUME NEXT
