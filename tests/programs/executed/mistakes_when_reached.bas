10 REM A mistake is an error when it is reached, after what comes before it.
20 ON ERROR GOTO 9000
30 PRINT "a";"b";1+"c";"d"
40 PRINT "e";2*
50 A=5 B:PRINT A
60 FOR K=1 TO 3:ON K GOSUB 200,7777,200:NEXT
70 IF K=0 THEN 7777 ELSE PRINT "else"
80 RESTORE 7777
90 PRINT LEFT$("x",256)
100 X=LEN(5)
110 END
200 PRINT "called";K:RETURN
9000 PRINT "error";ERR;"in";ERL:RESUME NEXT
