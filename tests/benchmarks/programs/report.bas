' A long sales report, laid out with PRINT USING and TAB, then read back a line at a time.
CONST ROUNDS = 3000, ROWS = 50

DIM product(0 TO 7) AS STRING, text AS STRING
DIM page AS INTEGER, row AS INTEGER, quantity AS INTEGER, i AS INTEGER
DIM seed AS LONG, lines AS LONG, check AS LONG
DIM price AS DOUBLE, subtotal AS DOUBLE

FOR i = 0 TO 7
    READ product(i)
NEXT i
DATA Hinge,Copper pipe,Washer,Door handle,Paint,Sandpaper,Wood screw,Ladder

seed = 41
OPEN "REPORT.TMP" FOR OUTPUT AS #1
FOR page = 1 TO ROUNDS
    PRINT #1, "SALES BY PRODUCT"; TAB(40); "Page"; page
    PRINT #1, STRING$(48, "-")
    subtotal = 0
    FOR row = 1 TO ROWS
        seed = (seed * 2011 + 7) MOD 1000003
        quantity = seed MOD 90 + 1
        price = (seed MOD 9973 + 100) / 100
        subtotal = subtotal + quantity * price
        PRINT #1, USING "###  \            \ ####"; row; product(seed MOD 8); quantity;
        PRINT #1, USING " #####.## #######.##"; price; quantity * price
    NEXT row
    PRINT #1, TAB(26); "Total";
    PRINT #1, USING "###########.##"; subtotal
NEXT page
CLOSE #1

OPEN "REPORT.TMP" FOR INPUT AS #1
DO UNTIL EOF(1)
    LINE INPUT #1, text
    lines = lines + 1
    check = (check * 31 + LEN(text) + ASC(MID$(text, lines MOD LEN(text) + 1))) MOD 1000003
LOOP
CLOSE #1
KILL "REPORT.TMP"

PRINT "lines"; lines
PRINT "check"; check
