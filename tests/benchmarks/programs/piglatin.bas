' Pig Latin: sentences are cut into words, translated, and wrapped into numbered lines.
rounds = 50000

FOR pass = 1 TO rounds
    RESTORE
    row = 0
    READ sentence$
    WHILE sentence$ <> "*"
        rest$ = sentence$ + " "
        WHILE LEN(rest$) > 0
            gap = INSTR(rest$, " ")
            word$ = LEFT$(rest$, gap - 1)
            rest$ = RIGHT$(rest$, LEN(rest$) - gap)
            GOSUB Translate
            IF LEN(text$) + LEN(word$) > 30 + pass MOD 20 THEN GOSUB Emit
            text$ = text$ + " " + word$
        WEND
        READ sentence$
    WEND
    GOSUB Emit
NEXT pass
PRINT last$
PRINT "check"; check
END

DATA "The old lighthouse keeper climbed eighty steps every evening"
DATA "Ships from Oslo and Bristol passed through the narrow strait"
DATA "Nobody ashore thought much about his splendid lamp"
DATA "*"

Translate:
    capital = LEFT$(word$, 1) = UCASE$(LEFT$(word$, 1))
    word$ = LCASE$(word$)
    FOR i = 1 TO LEN(word$)
        IF INSTR("aeiou", MID$(word$, i, 1)) THEN EXIT FOR
    NEXT i
    IF i = 1 THEN word$ = word$ + "way" ELSE word$ = MID$(word$, i) + LEFT$(word$, i - 1) + "ay"
    IF capital THEN word$ = UCASE$(LEFT$(word$, 1)) + MID$(word$, 2)
RETURN

Emit:
    row = row + 1
    last$ = RIGHT$("00" + LTRIM$(STR$(row)), 3) + ":" + text$
    check = (check * 31 + LEN(last$) + ASC(MID$(last$, 6, 1))) MOD 65521
    text$ = ""
RETURN
