DECLARE LIBRARY
    FUNCTION snprintf& (buffer$, BYVAL size~%&, format$, BYVAL first!, BYVAL second!)
END DECLARE

buffer$ = SPACE$(20)
number! = 2.5
length& = snprintf(buffer$, LEN(buffer$), "%.2f %.1f" + CHR$(0), number!, number! * 3)
PRINT LEFT$(buffer$, length&)
