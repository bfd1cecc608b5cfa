' A SINGLE that is kept as an integer must round as a SINGLE does.
n = 16777210
FOR i = 1 TO 10: n = n + 1: NEXT
PRINT CLNG(n)
FOR i = 1 TO 3: n = n + 3: PRINT CLNG(n);: NEXT
PRINT
FOR i = 4094 TO 4098: n = i * i: PRINT CLNG(n);: NEXT
PRINT
