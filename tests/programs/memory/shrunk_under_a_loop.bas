' A trap that shrinks an array ends the loop over it, wherever its bounds were checked.
REDIM numbers(5000)
ON TIMER(.01) GOSUB trap: TIMER ON
DO: Sweep numbers(): LOOP
trap: REDIM numbers(1): RETURN

SUB Sweep (all())
  FOR i% = 0 TO 5000: all(i%) = i%: NEXT
END SUB
