' A calculator for sums such as 2 * (3 + 4) ^ 2 - sqr(16).
' It shows a parser, with one FUNCTION for each rule of the grammar, and
' ON ERROR catching a failure however deep it happens.

DEFDBL A-Z
CONST BADSUM = 200 ' an error number of our own

DIM SHARED rest$ ' what is still to be read
DIM SHARED wanted$ ' what should have come next, after BADSUM

PRINT "Type a sum. It may use + - * / ^ ( ), pi, sqr, sin, cos and log."
PRINT "An empty line ends."
ON ERROR GOTO failed

ask:
DO
    LINE INPUT "> "; rest$
    IF rest$ = "" THEN END
    rest$ = LCASE$(rest$)
    answer = Sum
    IF LTRIM$(rest$) <> "" THEN Complain "an operator"
    PRINT answer
LOOP

failed:
SELECT CASE ERR
    CASE BADSUM: PRINT "I expected "; wanted$; " at: "; rest$; "_"
    CASE 5: PRINT "That has no answer."
    CASE 6: PRINT "That is too large."
    CASE 11: PRINT "That divides by zero."
    CASE 62: END ' the input came from a file, which has ended
    CASE ELSE: ON ERROR GOTO 0
END SELECT
RESUME ask

' sum = product, then any number of: + product, - product
FUNCTION Sum
    value = Product
    DO
        IF Take%("+") THEN
            value = value + Product
        ELSEIF Take%("-") THEN
            value = value - Product
        ELSE
            EXIT DO
        END IF
    LOOP
    Sum = value
END FUNCTION

' product = power, then any number of: * power, / power
FUNCTION Product
    value = Power
    DO
        IF Take%("*") THEN
            value = value * Power
        ELSEIF Take%("/") THEN
            value = value / Power
        ELSE
            EXIT DO
        END IF
    LOOP
    Product = value
END FUNCTION

' power = - power, or atom, or atom ^ power
FUNCTION Power
    IF Take%("-") THEN
        Power = -Power
    ELSE
        value = Atom
        IF Take%("^") THEN value = value ^ Power
        Power = value
    END IF
END FUNCTION

' atom = ( sum ), or pi, or a function's name and an atom, or a number
FUNCTION Atom
    IF Take%("(") THEN
        Atom = Sum
        IF NOT Take%(")") THEN Complain "a closing bracket"
    ELSEIF Take%("pi") THEN
        Atom = 4 * ATN(1#)
    ELSEIF Take%("sqr") THEN
        Atom = SQR(Atom)
    ELSEIF Take%("sin") THEN
        Atom = SIN(Atom)
    ELSEIF Take%("cos") THEN
        Atom = COS(Atom)
    ELSEIF Take%("log") THEN
        Atom = LOG(Atom)
    ELSE
        Atom = Number
    END IF
END FUNCTION

FUNCTION Number
    FOR n% = 0 TO LEN(rest$) - 1
        IF INSTR("0123456789.", MID$(rest$, n% + 1, 1)) = 0 THEN EXIT FOR
    NEXT n%
    IF n% = 0 THEN Complain "a number"
    Number = VAL(LEFT$(rest$, n%))
    rest$ = MID$(rest$, n% + 1)
END FUNCTION

' If the text comes next, steps over it and returns true.
FUNCTION Take% (text$)
    rest$ = LTRIM$(rest$)
    IF LEFT$(rest$, LEN(text$)) = text$ THEN
        rest$ = MID$(rest$, LEN(text$) + 1)
        Take% = -1
    END IF
END FUNCTION

SUB Complain (what$)
    wanted$ = what$
    ERROR BADSUM
END SUB
