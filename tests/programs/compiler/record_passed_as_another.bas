' The fields of the two records overlap.
DECLARE SUB Peeker (r AS ANY)
TYPE Wide
  a AS LONG
  b AS LONG
  c AS LONG
END TYPE
TYPE Narrow
  lo AS INTEGER
  hi AS INTEGER
  f AS SINGLE
END TYPE
DIM w AS Wide
FOR i = 1 TO 2
w.a = 65536 * 2 + i: w.b = &H3F800000: w.c = 77
Peeker w
PRINT w.a; w.b; w.c
NEXT
SUB Peeker (r AS Narrow)
  PRINT r.lo; r.hi; r.f
  r.hi = 3: r.f = 2
END SUB
