' The timer's event ends SLEEP, waits while it is stopped, and is lost while it is off.
ON TIMER(100) GOSUB tick
TIMER ON: SLEEP: PRINT "woken"
TIMER STOP: SLEEP 350: PRINT "stopped": TIMER ON
PRINT "on again"
TIMER OFF: SLEEP 500: TIMER ON: PRINT "nothing"
END
tick: PRINT "tick": RETURN
