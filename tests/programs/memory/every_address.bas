' No address or port can harm the program, not even that of a variable which has gone.
DIM SHARED gone
REDIM big(20000) AS LONG: DEF SEG = VARSEG(big(0)): ERASE big
s$ = "short": at = SADD(s$): s$ = SPACE$(100000)
Borrow
FOR mode = 0 TO 13 STEP 13
  SCREEN mode
  FOR segment& = 0 TO 65535 STEP 1021
    DEF SEG = segment&
    FOR offset& = 0 TO 65535 STEP 7: POKE offset&, PEEK(offset&) XOR 255: NEXT
  NEXT
NEXT
FOR port& = 0 TO 1023: OUT port&, INP(port&): NEXT
PRINT LEN(s$)

SUB Borrow
  DIM spare(50), words(3) AS STRING
  words(1) = "x": gone = VARPTR(spare(0)) + SADD(words(1)) + VARPTR(scalar#)
END SUB
