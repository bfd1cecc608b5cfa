' However a subscript gets its value, it is checked.
DECLARE SUB Overlay (record AS ANY)
TYPE Pair: low AS INTEGER: high AS INTEGER: END TYPE
TYPE Whole: both AS LONG: END TYPE
DIM table%(10), source%(3), halves AS Pair
DIM SHARED alias%
ON ERROR GOTO handler

PRINT "POKE": place = VARPTR(i%)
FOR i% = 1 TO 10: POKE place + 1, 100: table%(i%) = 7: NEXT
PRINT "a jump into a loop": j% = 5000: GOTO inside
FOR j% = 1 TO 10
inside: table%(j%) = 1
NEXT
PRINT "a FOR that failed": k% = 9000
FOR k% = 1 / zero TO 10: table%(k%) = 1: NEXT
PRINT "AS ANY": halves.high = 2: Overlay halves: table%(halves.high) = 1
PRINT "GET": OPEN "DATA.TMP" FOR BINARY AS 1: bytes$ = "cc": PUT 1, 1, bytes$
source%(1) = 3: GET 1, 1, source%(1): table%(source%(1)) = 1
PRINT "BLOAD, of more than the array holds"
DEF SEG = &H8000: FOR at = 0 TO 3999: POKE at, 99: NEXT: BSAVE "IMAGE.TMP", 0, 4000
source%(2) = 2: DEF SEG = VARSEG(source%(0)): BLOAD "IMAGE.TMP", VARPTR(source%(0))
table%(source%(2)) = 1
PRINT "bytes that are no number": odd = CVS(STRING$(4, 255))
IF odd < 0 OR odd > 10 THEN PRINT "outside" ELSE table%(odd) = 1
table%(SIN(odd) * 4 + 5) = 1
PRINT "another name": Count alias%, table%()
END
handler: PRINT ERR: RESUME NEXT

SUB Overlay (record AS Whole)
  record.both = &H7FFF7FFF
END SUB

SUB Count (counter%, table%())
  FOR counter% = 1 TO 10: alias% = alias% * 20: table%(counter%) = 1: NEXT
END SUB
