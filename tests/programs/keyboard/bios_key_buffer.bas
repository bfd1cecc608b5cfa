DEF SEG = &H40
' The pointers are set before the slots, which wrap around the end of the ring.
POKE &H1A, 60: POKE &H1C, 32
POKE 60, 65: POKE 61, 30: POKE 30, 0: POKE 31, 80
PRINT PEEK(&H1A); PEEK(&H1C); PEEK(60); PEEK(31)
PRINT INKEY$; ASC(MID$(INKEY$, 2)); LEN(INKEY$)
' Either pointer empties the buffer when it is made equal to the other.
POKE &H1C, 34: POKE &H1A, PEEK(&H1C): PRINT LEN(INKEY$);
POKE &H1C, 40: POKE &H1C, PEEK(&H1A): PRINT LEN(INKEY$);
POKE &H1C, 40: POKE &H1A, 30: POKE &H1C, 30: PRINT LEN(INKEY$)
