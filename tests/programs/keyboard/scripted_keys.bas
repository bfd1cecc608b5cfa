' Each key of --keys is typed when the program waits, so emptying the buffer loses none.
WHILE INKEY$ <> "": WEND
DO: k$ = INKEY$: LOOP WHILE k$ = ""
PRINT LEN(k$); RIGHT$(k$, 1)
KEY 1, "macro"
LINE INPUT l$: PRINT l$
SLEEP: PRINT INKEY$
DO: LOOP UNTIL INP(&H60) = 1
DEF SEG = 0: PRINT PEEK(&H41C) - PEEK(&H41A); PEEK(&H41E)
POKE &H41A, PEEK(&H41C): PRINT LEN(INKEY$)
SLEEP: DEF SEG: POKE 106, 0: PRINT LEN(INKEY$)
