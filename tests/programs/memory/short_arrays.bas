' Statements that take an array's memory keep within it, and a DIM that failed leaves none.
SCREEN 13: ON ERROR GOTO handler
DIM sprite%(2): sprite%(0) = 800: sprite%(1) = 100: sprite%(2) = -1
PUT (0, 0), sprite%, PSET: PUT (0, 0), sprite%(2): PRINT POINT(0, 0)
GET (0, 0)-(50, 50), sprite%
PALETTE USING sprite%(0)
REDIM gone%(1): ERASE gone%: GET (0, 0)-(0, 0), gone%
Huge
END
handler: PRINT ERR: RESUME NEXT

SUB Huge
  DIM cells(1 TO 2000000, 1 TO 2000000) AS DOUBLE
  cells(5000, 5000) = 1
END SUB
