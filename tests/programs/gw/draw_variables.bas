10 REM DRAW finds variables by name, and drops the fraction of each scaled move.
20 SCREEN 1: DIM S$(2), D%(3): S$(2) = "R=W;XT$;": T$ = "D=D%(I);"
30 W = 10: I = 2: D%(2) = 4
40 DRAW "BM20,20 XS$(I);": A = POINT(0): B = POINT(1)
50 DRAW "S5 R3 R3 R3": C = POINT(0)
60 SCREEN 0: WIDTH 80: PRINT A; B; C
