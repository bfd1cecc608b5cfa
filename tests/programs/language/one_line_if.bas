' ELSE belongs to the nearest IF, a bare number jumps, and any part may be empty.
FOR a = 0 TO 1: FOR b = 0 TO 1
    IF a THEN IF b THEN x = 1 ELSE x = 2 ELSE x = 3
    PRINT x;
NEXT b, a
PRINT
IF 0 THEN 50 ELSE 90
50 PRINT "wrong"
90 IF 1 THEN : b = 1: : c = 2: ELSE b = 5
IF 0 THEN ELSE PRINT b; c
IF b GOTO 20
PRINT "wrong"
20 IF b THEN 30: PRINT "never"
30 IF 0 THEN REM a remark is a statement, so this IF is whole
IF b => 1 AND b =< 1 AND b < > 5 THEN ' an apostrophe leaves the block open
    PRINT "block"
40 ELSEIF c THEN PRINT "wrong"
ELSE PRINT "wrong"
60 END IF
IF k$=""THEN PRINT"tight"ELSE PRINT"wrong"
