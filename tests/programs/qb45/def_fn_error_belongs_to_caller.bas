' A one-line DEF FN keeps its own scope and default types wherever it is called from.
DEFINT N
DEF FNhalf (n) = n / 2 + offset
DEF FNratio (a, b) = FNhalf(a) / b
DEF FNtwice$ (t AS STRING) = t + t
DEF FNblock (v)
  FNblock = 1 / v
END DEF
DEFSNG N
ON ERROR GOTO handler
offset = 10: n = 1.5
PRINT FNhalf(2.6); n; FNtwice$(FNtwice$("ab"))
100 PRINT "quotient"; FNratio(4, divisor)
110 Show 3
DO: count = count + 1: LOOP UNTIL FNhalf(count) > 11
SELECT CASE count
  CASE 3, FNratio(1, 0): PRINT "three"
END SELECT
IF count = 3 THEN
  PRINT "not evaluated"
ELSEIF FNratio(1, 0) THEN
END IF
divisor = -1
120 PRINT FNblock(0)
END

handler:
PRINT "[error"; ERR; "in"; STR$(ERL); "]";
IF divisor = 0 THEN divisor = 2: RESUME
RESUME NEXT

SUB Show (offset)
  PRINT FNhalf(offset); offset
END SUB
