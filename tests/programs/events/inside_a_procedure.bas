' An event breaks into a procedure's loop, and RETURN with a label leaves the procedure.
DIM SHARED ticks
ON TIMER(.02) GOSUB tick: TIMER ON
Spin
PRINT "never"
done: PRINT "left after"; ticks: END
tick: ticks = ticks + 1: IF ticks = 3 THEN TIMER OFF: RETURN done ELSE RETURN

SUB Spin
  DO: LOOP UNTIL ticks > 3
END SUB
