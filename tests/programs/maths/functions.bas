' A function has the precision of its argument.
PRINT SIN(1); COS(1); TAN(1); ATN(1); EXP(1); LOG(10)
PRINT SIN(1#); ATN(1#) * 4; EXP(1#); LOG(10#)
ON ERROR GOTO trap
big = 89: x = EXP(big)
x = 0: x = x ^ -1
END
trap: PRINT "error"; ERR: RESUME NEXT
