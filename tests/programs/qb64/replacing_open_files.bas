$CONSOLE:ONLY
OPEN "first.tmp" FOR OUTPUT AS #1
PRINT #1, "one"
OPEN "first.tmp" FOR APPEND AS #1000
PRINT #1000, "two"
NAME "first.tmp" AS "second.tmp"
CLOSE #1, #1000, #-1, #100000

OPEN "second.tmp" FOR INPUT AS #1
LINE INPUT #1, first$: LINE INPUT #1, second$
PRINT first$; " "; second$
_WRITEFILE "second.tmp", "four"
PRINT LOF(1)
OPEN "second.tmp" FOR OUTPUT AS #2
PRINT LOF(1)
KILL "second.tmp"
PRINT _FILEEXISTS("second.tmp")
