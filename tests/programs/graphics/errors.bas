' Each statement that must fail reports its line; the rest stay quiet.
DIM small%(2), big%(100), shades&(15)
ON ERROR GOTO report
1 PSET (0, 0)
2 SCREEN 5
3 SCREEN 13, , 1
4 SCREEN 12
5 COLOR 16
6 COLOR 1, 2
7 PSET (40000, 0)
8 PSET (-5, 9999), 300
9 GET (0, 0)-(7, 7), small%
10 GET (0, 0)-(7, 7), big%
11 PUT (633, 0), big%
12 PUT (632, 472), big%
13 CIRCLE (9, 9), 5, , 0, 7
14 VIEW (0, 0)-(640, 10)
15 WINDOW (1, 1)-(1, 5)
16 PALETTE 16, 0
17 PALETTE 1, 64
18 PALETTE USING shades&(1)
19 PALETTE USING shades&
20 PCOPY 0, 1
21 DRAW "U5 Z"
22 DRAW "M5"
23 DRAW "A4"
24 again$ = SPACE$(4): MID$(again$, 1) = "X" + VARPTR$(again$): DRAW again$
25 PAINT (5, 5), ""
END

report:
PRINT ERL; ERR
RESUME NEXT
