10 REM With no handler, overflow and division by zero give the largest number.
20 Z=0:BIG=1E+38:N=-3
30 PRINT N/Z
40 X=BIG*2:PRINT X
50 X=BIG*N:PRINT X
60 PRINT 10^(40+Z)
70 ON ERROR GOTO 9000
80 X=1:X=X/Z:PRINT X
90 X=BIG+BIG:PRINT X
100 END
9000 PRINT "error";ERR;"in";ERL:RESUME NEXT
