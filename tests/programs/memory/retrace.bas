' Either way of waiting for the retrace sees 70 of them a second.
TIME$ = "00:00"
FOR frame = 1 TO 7000: WAIT &H3DA, 8: NEXT
FOR frame = 1 TO 7000
  DO: LOOP WHILE INP(&H3DA) AND 8
  DO: LOOP UNTIL INP(&H3DA) AND 8
NEXT
PRINT LEFT$(TIME$, 5)
