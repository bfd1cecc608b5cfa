'$DIALECT: basic64
odd# = CVD(STRING$(8, 255))
DELAY odd#: PRINT "no wait"
ON TIMER(odd#) GOSUB tick
tick: END
