' Routines that share code, leave by GOTO, or are entered again by RESUME.
ON ERROR GOTO 900
FOR i = 1 TO 2: GOSUB 100: GOSUB 110: NEXT
GOSUB 200
50 PRINT "left";
IF again = 0 THEN again = 1: RETURN
END
100 PRINT "a";
110 PRINT "b";
120 IF i = 2 AND failed = 0 THEN failed = 1: ERROR 5
130 RETURN
200 GOTO 50
900 PRINT "e";
RESUME 110
