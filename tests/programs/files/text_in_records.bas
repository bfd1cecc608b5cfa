' PRINT #, WRITE # and INPUT # on a RANDOM file work on the record buffer.
ON ERROR GOTO trap
OPEN "TEXT.TMP" AS #1 LEN = 16
WRITE #1, "kiwi", 12: PUT #1, 1
PRINT #1, "second": PUT #1, 2
GET #1, 1: INPUT #1, fruit$, count
GET #1, 2: LINE INPUT #1, text$
PRINT fruit$; count; text$
GET #1, 1: PRINT #1, SPACE$(17)
END
trap: PRINT "error"; ERR: RESUME NEXT
