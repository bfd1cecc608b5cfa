10 REM INTEGER arithmetic goes on in SINGLE, and must fit only where it is used as an INTEGER.
20 ON ERROR GOTO 9000
30 A%=32767:B%=-32768!:PRINT A%+1;B%-1;-B%;ABS(B%);A%*A%;(A%+A%)/2
40 C%=A%*2-A%:PRINT C%
50 C%=A%*A%-A%*A%:PRINT C%
60 C%=A%*A%
70 D%=181:PRINT D%*D% MOD 100;(D%*D%+6)\2
80 PRINT (D%*D%+7) AND 1
90 FOR X=-1.5 TO 2.5:C%=X:PRINT C%;:NEXT:PRINT
100 END
9000 PRINT "error";ERR;"in";ERL:RESUME NEXT
