' Groups words that have the same letters.
DECLARE FUNCTION Signature$ (word$)
DECLARE FUNCTION Slot (key$, keys$())
CONST ROUNDS = 60, WORDS = 20000, SIZE = 30011

seed& = 77
FOR round = 1 TO ROUNDS
    REDIM keys$(SIZE - 1), members(SIZE - 1)
    FOR w = 1 TO WORDS
        word$ = ""
        FOR i = 1 TO 3 + w MOD 5
            seed& = (seed& * 1103 + 12345) MOD 1048573
            word$ = word$ + MID$("EtaOinShrdLu", seed& \ 16 MOD 12 + 1, 1)
        NEXT
        k$ = Signature$(word$)
        s = Slot(k$, keys$())
        IF keys$(s) = "" THEN keys$(s) = k$: groups = groups + 1
        members(s) = members(s) + 1
        IF members(s) > most THEN most = members(s): best$ = k$
    NEXT
NEXT
PRINT "Groups"; groups
PRINT "Largest "; best$; most

FUNCTION Signature$ (word$)
    s$ = UCASE$(word$)
    FOR i = 2 TO LEN(s$)
        c$ = MID$(s$, i, 1)
        FOR j = i - 1 TO 1 STEP -1
            IF MID$(s$, j, 1) <= c$ THEN EXIT FOR
            MID$(s$, j + 1, 1) = MID$(s$, j, 1)
        NEXT
        MID$(s$, j + 1, 1) = c$
    NEXT
    Signature$ = s$
END FUNCTION

FUNCTION Slot (key$, keys$())
    FOR i = 1 TO LEN(key$)
        h = (h * 131 + ASC(MID$(key$, i, 1))) MOD SIZE
    NEXT
    WHILE keys$(h) <> "" AND keys$(h) <> key$
        h = (h + 1) MOD SIZE
    WEND
    Slot = h
END FUNCTION
