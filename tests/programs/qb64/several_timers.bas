$CONSOLE:ONLY
DIM SHARED AS LONG timers(1 TO 3), seen(1 TO 3), depth, max_depth
ON ERROR GOTO report
Start
extra = _FREETIMER
ON TIMER(extra, .01) GOSUB tick
TIMER(extra) ON
DO: _DELAY .02: LOOP UNTIL seen(1) AND seen(2) AND seen(3) AND ticked
FOR i = 1 TO 3: TIMER(timers(i)) FREE: PRINT timers(i); seen(i);: NEXT
PRINT max_depth
TIMER(timers(1)) ON
SYSTEM
tick: ticked = -1: TIMER(extra) OFF: RETURN
report: PRINT "error"; ERR: RESUME NEXT

SUB Start
    FOR i = 1 TO 3
        timers(i) = _FREETIMER
        ON TIMER(timers(i), .01) Mark i
        TIMER(timers(i)) ON
    NEXT
END SUB

SUB Mark (index AS LONG)
    IF index = 1 AND seen(1) = 0 THEN
        depth = depth + 1
        IF depth > max_depth THEN max_depth = depth
        TIMER(timers(1)) ON
        _DELAY .05
        depth = depth - 1
    END IF
    seen(index) = -1
END SUB
