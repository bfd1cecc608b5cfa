' Declarations, suffixes and wrap-around of the sized types. QB64pe printed the expected output.
$CONSOLE:ONLY
_DEFINE U AS _UNSIGNED INTEGER
TYPE Sample
    AS _UNSIGNED _BYTE red, green
    AS _INTEGER64 total
    weight AS _FLOAT
END TYPE
DIM AS Sample one, many(2)
DIM AS _UNSIGNED LONG colour, colours(3)
DIM nibble AS _BIT * 4, bits(9) AS _UNSIGNED _BIT * 3, address AS _OFFSET
REDIM SHARED AS _BYTE levels(1 TO 3)
COMMON SHARED AS _INTEGER64 large
one.red = 300: one.green = -1: one.total = 2 ^ 40: one.weight = 1.5
many(1) = one
PRINT many(1).red; many(1).green; many(1).total; many(1).weight; LEN(one); LEN(colours())
units = -2: colour = -1: nibble = 9: bits(2) = 15: levels(2) = 200: address = 7
PRINT units; colour; nibble; bits(1); bits(2); levels(2); address / 2; address + .6
x%% = 1: x~%% = 2: x~% = 3: x~& = 4: x&& = 5: x~&& = 6: x%& = 7: x## = 8: x`5 = 9: x$3 = "abcd": x$ = "z"
PRINT x%%; x~%%; x~%; x~&; x&&; x~&&; x%&; x##; x`5; x$3; x$
PRINT &B101; &HFF%%; &HFFFF; &HFFFF&; &HFFFFFFFF; &HFFFFFFFF~&; &H100000000; &O177777; 18446744073709551615
short% = 40000: whole& = 3000000000#: large = 1D+18
PRINT short%; whole&; large; 200 * 200; whole& * 2; whole& * 2&&
PRINT colour = &HFFFFFFFF; colour > 1; colour + 1; -colour; NOT colour; colour \ -1
top~&& = -1
PRINT top~&&; top~&& > 1; top~&& \ 10~&&; top~&& MOD 1000; top~&& / 2; top~&& - 1
SWAP colours(1), colour
PRINT colours(1); colour
FOR index~%% = 250 TO 255: count% = count% + 1: NEXT
PRINT count%; index~%%;
FOR index~%% = 2 TO 0 STEP -1: PRINT index~%%;: NEXT
PRINT index~%%
FOR fraction! = 0 TO 1 STEP .25: PRINT fraction!;: NEXT
PRINT
SELECT CASE count%
    CASE 5.6: PRINT "rounded"
END SELECT
positive~& = 4294967295: PRINT Peeked&&(positive~&);
Increment positive~&: Increment short%: Increment colours(1)
PRINT positive~&; short%; colours(1)
Tally: Tally
SYSTEM

FUNCTION Peeked&& (value&)
    Peeked&& = value&
END FUNCTION

SUB Increment (value&)
    value& = value& + 1
END SUB

SUB Tally
    STATIC AS _UNSIGNED _BYTE tallied
    SHARED AS _OFFSET address
    tallied = tallied + 200
    PRINT tallied; address; levels(2)
END SUB
