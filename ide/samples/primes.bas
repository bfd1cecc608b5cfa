'$DIALECT: basic64
' Prime numbers in the basic64 dialect, where an INTEGER has 32 bits, a
' LONG has 64, arguments are copies, and procedures see every variable.

CONST LIMIT = 10000000

DIM crossed(2 TO LIMIT) AS INTEGER

started# = TIMER
Sieve
PRINT USING "#,###,### primes up to ##,###,###"; found&; LIMIT;
PRINT USING ", in #.## seconds"; TIMER - started#
PRINT

Factorize 9876543210
Factorize 1111111111111
Factorize 99999999999973

' The sieve of Eratosthenes: each prime crosses out its multiples.
SUB Sieve
    DIM n AS LONG, multiple AS LONG
    FOR n = 2 TO LIMIT
        IF NOT crossed(n) THEN
            found& = found& + 1
            FOR multiple = n * n TO LIMIT STEP n
                crossed(multiple) = -1
            NEXT multiple
        END IF
    NEXT n
END SUB

' Works for numbers up to the square of LIMIT.
SUB Factorize (number AS LONG)
    DIM prime AS LONG
    PRINT number; "=";
    FOR prime = 2 TO LIMIT
        IF NOT crossed(prime) THEN
            DO WHILE number MOD prime = 0 AND number > prime
                PRINT prime; "x";
                number = number \ prime
            LOOP
        END IF
        IF prime * prime > number THEN EXIT FOR
    NEXT prime
    PRINT number
END SUB
