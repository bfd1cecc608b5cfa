' A calculator: a tokenizer and a recursive-descent parser, working modulo a prime.
DECLARE SUB Advance ()
DECLARE FUNCTION Expression& ()
DECLARE FUNCTION Term& ()
DECLARE FUNCTION Factor& ()
DECLARE FUNCTION Invent$ (depth AS INTEGER)
DECLARE FUNCTION Pick% (n AS INTEGER)

CONST ROUNDS = 2500, FORMULAS = 100, PRIME = 10007
CONST FINISHED = 0, NUMBER = 1, WORD = 2, SYMBOL = 3

DIM SHARED source AS STRING, position AS INTEGER, kind AS INTEGER, token AS STRING
DIM SHARED names(0 TO 5) AS STRING, values(0 TO 5) AS LONG, seed AS LONG, tokens AS LONG
DIM formula(1 TO FORMULAS) AS STRING, i AS INTEGER, pass AS INTEGER, check AS LONG

FOR i = 0 TO 5
    READ names(i)
NEXT i
DATA x,y,rate,total,count,depth

seed = 11
FOR i = 1 TO FORMULAS
    formula(i) = Invent$(5)
NEXT i

FOR pass = 1 TO ROUNDS
    FOR i = 1 TO FORMULAS
        source = formula(i)
        position = 1
        Advance
        result& = Expression&
        values(i MOD 6) = result&
        check = (check * 31 + result&) MOD 1000003
    NEXT i
NEXT pass
PRINT "tokens"; tokens
PRINT "check"; check
END

SUB Advance
    DIM c AS STRING
    DO WHILE MID$(source, position, 1) = " "
        position = position + 1
    LOOP
    tokens = tokens + 1
    token = ""
    c = MID$(source, position, 1)
    SELECT CASE c
        CASE ""
            kind = FINISHED
        CASE "0" TO "9"
            kind = NUMBER
            DO WHILE c >= "0" AND c <= "9"
                token = token + c
                position = position + 1
                c = MID$(source, position, 1)
            LOOP
        CASE "a" TO "z"
            kind = WORD
            DO WHILE c >= "a" AND c <= "z"
                token = token + c
                position = position + 1
                c = MID$(source, position, 1)
            LOOP
        CASE ELSE
            kind = SYMBOL
            token = c
            position = position + 1
    END SELECT
END SUB

FUNCTION Expression&
    DIM value AS LONG
    value = Term&
    DO WHILE token = "+" OR token = "-"
        IF token = "+" THEN
            Advance
            value = (value + Term&) MOD PRIME
        ELSE
            Advance
            value = (value + PRIME - Term&) MOD PRIME
        END IF
    LOOP
    Expression& = value
END FUNCTION

FUNCTION Factor&
    DIM i AS INTEGER
    SELECT CASE kind
        CASE NUMBER
            Factor& = VAL(token)
        CASE WORD
            FOR i = 0 TO 5
                IF names(i) = token THEN EXIT FOR
            NEXT i
            Factor& = values(i)
        CASE ELSE
            Advance
            Factor& = Expression&
    END SELECT
    Advance
END FUNCTION

FUNCTION Invent$ (depth AS INTEGER)
    DIM text AS STRING
    IF depth = 0 OR Pick%(6) = 0 THEN
        IF Pick%(2) THEN Invent$ = names(Pick%(6)) ELSE Invent$ = LTRIM$(STR$(Pick%(1000)))
    ELSE
        text = Invent$(depth - 1)
        text = text + " " + MID$("+-*", Pick%(3) + 1, 1) + " "
        text = text + Invent$(depth - 1)
        IF Pick%(2) THEN text = "(" + text + ")"
        Invent$ = text
    END IF
END FUNCTION

FUNCTION Pick% (n AS INTEGER)
    seed = (seed * 2011 + 7) MOD 1000003
    Pick% = seed MOD n
END FUNCTION

FUNCTION Term&
    DIM value AS LONG
    value = Factor&
    DO WHILE token = "*"
        Advance
        value = value * Factor& MOD PRIME
    LOOP
    Term& = value
END FUNCTION
