' Two numbers on one file see each other's records, and respect each other's locks.
ON ERROR GOTO trap
OPEN "BOTH.TMP" FOR RANDOM SHARED AS #1 LEN = 2
OPEN "BOTH.TMP" FOR RANDOM SHARED AS #2 LEN = 2
FOR n% = 1 TO 3: PUT #1, n%, n%: GET #2, n%, seen%: PRINT seen%;: NEXT
PRINT LOF(2)
LOCK #1, 2 TO 3
t$ = "free record": GET #2, 1, seen%
t$ = "locked record": GET #2, 3, seen%
t$ = "lock again": LOCK #2, TO 2
t$ = "other range": UNLOCK #1, 2
UNLOCK #1, 2 TO 3
t$ = "whole file": LOCK #2: UNLOCK #2
t$ = "deny what is in use": OPEN "BOTH.TMP" FOR INPUT LOCK WRITE AS #3
CLOSE
OPEN "BOTH.TMP" FOR INPUT LOCK WRITE AS #1
t$ = "reader": OPEN "BOTH.TMP" FOR INPUT AS #2
t$ = "writer": OPEN "BOTH.TMP" FOR BINARY AS #3
END
trap: PRINT t$; ERR: RESUME NEXT
