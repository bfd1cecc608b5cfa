'$DIALECT: basic64
' Were these copies in its frame, that of Deeper would reach far beyond the end of the stack.
TYPE Big
    count AS LONG
    text AS STRING * 300000
END TYPE
DIM SHARED one AS Big
one.count = 7
Deeper 3
FOR i = 1 TO 3: one.count = i: total = total + Doubled((one)): NEXT
PRINT one.count; total

SUB Deeper (depth)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    Three (one), (one), (one): Three (one), (one), (one): Three (one), (one), (one)
    IF depth THEN Deeper depth - 1
END SUB

FUNCTION Doubled (a AS Big)
    a.count = a.count * 2: Doubled = a.count
END FUNCTION

SUB Three (a AS Big, b AS Big, c AS Big)
    a.count = a.count + 1: b.count = a.count + b.count
    IF b.count + c.count <> 22 THEN PRINT "shared"
END SUB
