' A segment keeps its array when the arrays exceed the address space. A computed segment that lies
' in several arrays is an error.
DIM a%(32000), b%(32000), c%(32000), d%(32000), e%(32000), f%(32000), g%(32000), h%(32000)
DIM i%(32000), j%(32000), s%(9)
s%(0) = VARSEG(a%(0)): s%(1) = VARSEG(b%(0)): s%(2) = VARSEG(c%(0)): s%(3) = VARSEG(d%(0))
s%(4) = VARSEG(e%(0)): s%(5) = VARSEG(f%(0)): s%(6) = VARSEG(g%(0)): s%(7) = VARSEG(h%(0))
s%(8) = VARSEG(i%(0)): s%(9) = VARSEG(j%(0))
FOR n = 0 TO 9: DEF SEG = s%(n): POKE 4000, n + 1: NEXT
PRINT a%(2000); b%(2000); g%(2000); h%(2000); i%(2000); j%(2000)
ON ERROR GOTO trap
DEF SEG = s%(7) + 1: POKE 30000, 1
END
trap: PRINT ERR: RESUME NEXT
