DIM n(1 TO 5) AS LONG, f(4), s$(3), fixed(2) AS STRING * 2, grid(1, 1)
FOR i = 1 TO 5: READ n(i): NEXT
FOR i = 0 TO 4: READ f(i): NEXT
FOR i = 0 TO 3: READ s$(i): NEXT
fixed(0) = "b": fixed(1) = "c": fixed(2) = "a"
SORT n()
SORT f(), -1
SORT s$(), 0, 1
SORT fixed()
FOR i = 1 TO 5: PRINT n(i);: NEXT: PRINT
FOR i = 0 TO 4: PRINT f(i);: NEXT: PRINT
FOR i = 0 TO 3: PRINT s$(i); " ";: NEXT: PRINT fixed(0); fixed(1); fixed(2)
ON ERROR GOTO refused
SORT n(), 0, 3, 2
SORT n(), 0, 2, 6
SORT grid()
END
refused: PRINT ERR: RESUME NEXT
DATA 3, -9000000000, 7, 0, 3
DATA .5, -2, 0, -.25, 9
DATA zoo, pear, Plum, apple
