$CONSOLE:ONLY
FOR n = 1 TO 4
    SELECT EVERYCASE n * 1
        CASE 1, 2: PRINT "low ";
        CASE 2 TO 3
            IF n = 3 THEN EXIT CASE
            PRINT "middle ";
        CASE 3: PRINT "three ";: EXIT SELECT
        CASE 3: PRINT "never";
        CASE ELSE: PRINT "none";
    END SELECT
NEXT
PRINT
state = 1
SELECT EVERYCASE state
    CASE 1: state = 2
    CASE 2: PRINT "read again"
END SELECT
DO
    i = i + 1
    SELECT CASE i
        CASE 2, 5: _CONTINUE
        CASE 3: EXIT CASE: PRINT "never"
    END SELECT
    PRINT i;
LOOP UNTIL i >= 5
WHILE _TRUE
    i = i + 1
    IF i < 8 THEN _CONTINUE
    FOR j = 1 TO 3
        IF j = 1 THEN _CONTINUE
        PRINT i; j;
        EXIT WHILE
    NEXT
WEND
PRINT
SYSTEM
