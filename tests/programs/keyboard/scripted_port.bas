' A program that watches port 60h sees each key of --keys go down and come up.
DO
  code = INP(&H60): IF code <> last THEN PRINT code; : last = code
LOOP UNTIL code = 129
PRINT
