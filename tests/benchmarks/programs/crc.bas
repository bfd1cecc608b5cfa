'$DIALECT: basic64
' Bit twiddling: a xorshift generator fills a block, whose CRC-32 and set bits are then found.
CONST ROUNDS = 200, SIZE = 65536
CONST MASK = 4294967295, POLYNOMIAL = 3988292384

DIM table(0 TO 255) AS LONG, block(0 TO SIZE - 1) AS INTEGER
DIM state AS LONG, check AS LONG, ones AS LONG

BuildTable
state = 2463534242
FOR pass% = 1 TO ROUNDS
    FOR n% = 0 TO SIZE - 1
        state = Shuffle&(state)
        block(n%) = state AND 255
        IF n% MOD 4 = 0 THEN ones = ones + BitsSet%(state)
    NEXT
    check = check XOR Crc&(block())
NEXT
PRINT "ones"; ones
PRINT "crc "; HEX$(check)

SUB BuildTable
    DIM i AS INTEGER, bit AS INTEGER, c AS LONG
    FOR i = 0 TO 255
        c = i
        FOR bit = 1 TO 8
            IF c AND 1 THEN c = (c \ 2) XOR POLYNOMIAL ELSE c = c \ 2
        NEXT
        table(i) = c
    NEXT
END SUB

FUNCTION Shuffle& (x AS LONG)
    x = (x XOR x * 8192) AND MASK
    x = x XOR x \ 131072
    Shuffle& = (x XOR x * 32) AND MASK
END FUNCTION

FUNCTION BitsSet% (x AS LONG)
    DIM count AS INTEGER
    DO WHILE x
        x = x AND (x - 1)
        count = count + 1
    LOOP
    BitsSet% = count
END FUNCTION

FUNCTION Crc& (bytes() AS INTEGER)
    DIM i AS INTEGER, c AS LONG
    c = MASK
    FOR i = 0 TO UBOUND(bytes)
        c = table((c XOR bytes(i)) AND 255) XOR (c \ 256)
    NEXT
    Crc& = c XOR MASK
END FUNCTION
