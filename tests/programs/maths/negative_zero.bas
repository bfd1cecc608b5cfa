' BASIC has one zero. In IEEE arithmetic `y` is -0.0; held as an integer it is 0.
DECLARE SUB PrintBits (value AS ANY)
TYPE AsSingle
  value AS SINGLE
END TYPE
TYPE AsLong
  bits AS LONG
END TYPE
DIM punned AS AsSingle
OPEN "zero.dat" FOR BINARY AS 1
FOR i = 0 TO 0
  y = i * -3: d# = i * -3#
  x = RND(-1): RANDOMIZE 0: expected = RND
  x = RND(-1): RANDOMIZE y: PRINT RND = expected;
  x = RND(-1): RANDOMIZE -d#: RANDOMIZE d#: PRINT RND = RND(y)
  PRINT y; d#; STR$(y); SGN(y); ATN(y); SQR(y); y ^ 3
  PRINT USING "+#.## ##.#-|"; y; d#
  WRITE y, d#
  PRINT CVL(MKS$(y)); CVL(MKS$(ATN(y))); CVL(RIGHT$(MKD$(d#), 4)); CVL(MKSMBF$(y))
  stored = y: PUT #1, 1, stored: GET #1, 1, bits&: PRINT bits&
  peeked = y: DEF SEG = VARSEG(peeked): PRINT PEEK(VARPTR(peeked) + 3)
  punned.value = y: PrintBits punned
NEXT

SUB PrintBits (value AS AsLong)
  PRINT value.bits
END SUB
