' PEEK and POKE reach a variable's bytes, wherever the optimiser would like to keep it.
TYPE Pair
  a AS INTEGER
  b AS LONG
END TYPE
DIM p(1 TO 3) AS Pair
n% = 1: at = VARPTR(n%)
FOR i = 1 TO 3: POKE at + 1, PEEK(at): n% = n% + 1: NEXT
PRINT HEX$(n%)
DEF SEG = VARSEG(p(1)): POKE VARPTR(p(2).b) + 2, 1
PRINT VARPTR(p(3)) - VARPTR(p(1)); p(2).b
DEF SEG: s$ = "cat": POKE SADD(s$), 98
PRINT s$; PEEK(VARPTR(s$)); PEEK(SADD(s$ + "!") + 3)
