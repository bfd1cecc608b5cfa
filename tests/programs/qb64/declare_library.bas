DECLARE LIBRARY
    ' The real prototypes of these take and give other types.
    FUNCTION fmod! (BYVAL dividend!, BYVAL divisor%)
    FUNCTION Upper ALIAS toupper (BYVAL code)
    FUNCTION strlen~& (text AS STRING)
END DECLARE
DECLARE CUSTOMTYPE LIBRARY
    FUNCTION malloc%& (BYVAL size AS _UNSIGNED _OFFSET)
    SUB Release ALIAS "free" (BYVAL pointer AS _OFFSET)
    SUB memcpy (BYVAL target AS _OFFSET, BYVAL source AS _OFFSET, BYVAL size AS _OFFSET)
END DECLARE
DECLARE DYNAMIC LIBRARY "absent", "m:6"
    FUNCTION frexp# (BYVAL number AS DOUBLE, exponent AS LONG)
END DECLARE
DECLARE DYNAMIC LIBRARY "kernel32"
    FUNCTION GetTickCount~& ()
END DECLARE
ON ERROR GOTO failed

PRINT fmod(7.5, 2); Upper(97); strlen("four"); frexp(48, exponent&); exponent&
DIM values(1) AS INTEGER, block AS _MEM
pointer%& = malloc(4)
block = _MEM(pointer%&, 4)
_MEMPUT block, block.OFFSET, &H00020001 AS LONG
memcpy _OFFSET(values()), pointer%&, 4
PRINT values(0); values(1)
_MEMFREE block: Release pointer%&
PRINT GetTickCount
END

failed:
PRINT "error"; ERR
RESUME NEXT
