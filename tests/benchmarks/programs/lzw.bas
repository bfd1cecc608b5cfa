' Packs a text by Lempel, Ziv and Welch's method, and unpacks it again.
DEFINT A-Z
DECLARE FUNCTION Pack$ (text$)
DECLARE FUNCTION Unpack$ (packed$)
CONST ROUNDS = 500, CODES = 4096, BUCKETS = 5021

DIM words$(15)
FOR i = 0 TO 15: READ words$(i): NEXT
DATA the, quick, brown, fox, jumps, over, a, lazy, dog, and, runs, into, dark, woods, at, night
seed& = 3
FOR round = 1 TO ROUNDS
    text$ = ""
    DO WHILE LEN(text$) < 20000
        seed& = (seed& * 1103 + 12345) MOD 1048573
        text$ = text$ + words$(seed& \ 64 MOD 16) + " "
    LOOP
    packed$ = Pack$(text$)
    total& = total& + LEN(packed$)
    IF Unpack$(packed$) = text$ THEN same = same + 1
NEXT
PRINT "Bytes"; total&
PRINT "Same"; same

FUNCTION Pack$ (text$)
    DIM prefix(BUCKETS), suffix(BUCKETS), code(BUCKETS)
    free = 256
    current = ASC(text$)
    FOR i = 2 TO LEN(text$)
        c = ASC(MID$(text$, i, 1))
        h = (c * 16 XOR current) MOD BUCKETS
        DO WHILE code(h) <> 0
            IF prefix(h) = current AND suffix(h) = c THEN EXIT DO
            h = h + 239: IF h >= BUCKETS THEN h = h - BUCKETS
        LOOP
        IF code(h) THEN
            current = code(h)
        ELSE
            result$ = result$ + MKI$(current)
            IF free < CODES THEN
                prefix(h) = current: suffix(h) = c: code(h) = free: free = free + 1
            END IF
            current = c
        END IF
    NEXT
    Pack$ = result$ + MKI$(current)
END FUNCTION

FUNCTION Unpack$ (packed$)
    DIM entry$(CODES)
    FOR i = 0 TO 255: entry$(i) = CHR$(i): NEXT
    free = 256
    last$ = entry$(CVI(LEFT$(packed$, 2)))
    result$ = last$
    FOR i = 3 TO LEN(packed$) STEP 2
        code = CVI(MID$(packed$, i, 2))
        IF code < free THEN this$ = entry$(code) ELSE this$ = last$ + LEFT$(last$, 1)
        result$ = result$ + this$
        IF free < CODES THEN entry$(free) = last$ + LEFT$(this$, 1): free = free + 1
        last$ = this$
    NEXT
    Unpack$ = result$
END FUNCTION
