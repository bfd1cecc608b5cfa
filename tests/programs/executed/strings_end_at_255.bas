10 REM No string is longer than 255 bytes, and one that would be stays as it was.
20 ON ERROR GOTO 9000
30 FOR I=1 TO 256:A$=A$+"x":NEXT:PRINT LEN(A$)
40 PRINT LEN(A$+"y")
50 B$="b":B$="y"+A$:PRINT B$
60 END
9000 PRINT "error";ERR;"in";ERL:RESUME NEXT
