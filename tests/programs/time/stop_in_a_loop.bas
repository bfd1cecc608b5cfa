' --stop-after ends a program that never waits, and keeps what it printed.
PRINT "before"
DO: x = 1 - x: LOOP
