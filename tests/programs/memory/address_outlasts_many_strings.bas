' A number keeps its address while more strings take one than the data segment holds.
DIM text$(3000)
address = VARPTR(first%)
FOR n = 0 TO 3000: text$(n) = "abc": total& = total& + PEEK(SADD(text$(n))): NEXT
POKE address, 9
PRINT first%; total&
