' RESUME runs a failed test again, and RESUME NEXT leaves a one-line IF.
ON ERROR GOTO trap
IF 1 / zero THEN PRINT "wrong"
retry = 1
IF 0 THEN
ELSEIF 1 / d THEN
    PRINT "elseif"
END IF
d = 0
WHILE 1 / d = 1: PRINT "while": d = 2: WEND
END
trap: IF retry THEN d = 1: RESUME ELSE RESUME NEXT
