' Arrays and records go to C as the address of their bytes.
TYPE Pair
  low AS INTEGER
  high AS LONG
END TYPE
DECLARE SUB Copy LIB "libc.so.6" ALIAS "memcpy" (target AS ANY, source AS ANY, BYVAL size&)
DECLARE SUB Unpack LIB "libc.so.6" ALIAS "memcpy" (target%(), source AS Pair, BYVAL size&)
DECLARE SUB Inside (values%())
DIM grid%(1 TO 2, 1 TO 3), flat%(5), pair AS Pair, small!(2), other!(2)

FOR row = 1 TO 2
  FOR column = 1 TO 3
    grid%(row, column) = 10 * row + column
  NEXT
NEXT
Copy flat%(), grid%(), 12
FOR i = 0 TO 5: PRINT flat%(i); : NEXT: PRINT

Copy pair, flat%(4), 2
pair.high = 65538
Unpack flat%(), pair, LEN(pair)
PRINT pair.low; flat%(0); flat%(1); flat%(2)

small!(1) = 1: other!(0) = .25
Copy small!(1), other!(), 4
PRINT small!(1)

REDIM grown%(3)
Inside grown%()
PRINT grown%(0)

SUB Inside (values%())
  DIM own AS Pair
  own.low = -9
  Unpack values%(), own, 2
END SUB
