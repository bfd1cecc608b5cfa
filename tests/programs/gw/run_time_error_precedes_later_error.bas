10 REM Each operand is evaluated before the text after it is read.
20 ON ERROR GOTO 900
30 DIM N(3):Z=0
40 A=N(9)+
50 A=1/Z+"a"
60 A=LEN(CHR$(300))+(1
70 A$=STRING$(ASC(""),"a")+1
80 N(9)=1+
90 N(ASC("")=1
100 A=N(40000)
110 A=RND(-1):B=RND:A=RND(-1):A=RND+*:PRINT RND(0)=B
120 PRINT "a";N(9);"b"+
130 WRITE 1,2,
890 END
900 PRINT "error";ERR;"in";ERL:RESUME NEXT
