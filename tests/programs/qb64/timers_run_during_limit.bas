' Event traps run while _LIMIT waits, and --stop-after skips the wait.
ON TIMER(1) GOSUB tick: TIMER ON
_LIMIT .1: _LIMIT .1
PRINT tick_count >= 9
SYSTEM
tick:
tick_count = tick_count + 1
RETURN
