' A GOSUB that calls itself makes the function run as regions, which share its variables.
FOR i% = 1 TO 3
    PRINT Triangle&(i% + 2);
NEXT

FUNCTION Triangle& (BYVAL n%)
    GOSUB add
    Triangle& = sum&
    EXIT FUNCTION
add:
    sum& = sum& + n%
    n% = n% - 1
    IF n% > 0 THEN GOSUB add
    RETURN
END FUNCTION
