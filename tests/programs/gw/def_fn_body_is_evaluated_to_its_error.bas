10 REM The body of a function is evaluated as far as it is valid.
20 ON ERROR GOTO 900
30 DEF FNA(X)=1/X+
40 PRINT FNA(0)
50 PRINT FNA(1)
60 PRINT FNA("a",1)
70 PRINT FNA(1,"a")
890 END
900 PRINT "error";ERR;"in";ERL:RESUME NEXT
