PRINT USING$("##.## ", 1.5); USING$("[&: ###,###] ", "a", 1234, USING$("#", 7), 2.5#)
started# = TIMER
FOR i = 1 TO 20: DELAY .0001: NEXT
PRINT TIMER - started# > .0019
PRINT USING$("#", "text")
