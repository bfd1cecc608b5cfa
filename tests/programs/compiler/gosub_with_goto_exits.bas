' A routine that a GOTO leaves keeps its GOSUB pending, whether or not it was inlined.
FOR i = 1 TO 4
    GOSUB outer
    PRINT "back"; i
NEXT
FOR j = 1 TO 1000
    GOSUB leave
NEXT
END

outer:
GOSUB inner
PRINT "outer";
RETURN

inner:
IF i = 3 THEN GOTO detour
RETURN

detour:
depth = depth + 1
IF depth < 3 THEN GOSUB detour
PRINT "detour";
RETURN

leave:
total = total + j
IF total > 50 THEN GOTO restart
RETURN

restart:
PRINT j; total
total = 0: round = round + 1
IF round < 2 THEN GOSUB leave: GOTO restart
END
