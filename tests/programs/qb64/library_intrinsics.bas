DECLARE LIBRARY
    FUNCTION GetTicks~&&
    FUNCTION Milliseconds# ALIAS "::GetTicks"
    FUNCTION Upper& ALIAS "::toupper" (BYVAL code#)
    FUNCTION Swap16~% ALIAS "__builtin_bswap16" (BYVAL number AS _UNSIGNED INTEGER)
    FUNCTION Swap32~& ALIAS "__builtin_bswap32" (BYVAL number AS LONG)
    FUNCTION Swap64~&& ALIAS "__builtin_bswap64" (BYVAL number AS _UNSIGNED _INTEGER64)
END DECLARE

start~&& = GetTicks
_DELAY 1000
PRINT (GetTicks - start~&&) \ 100000; INT(Milliseconds / 100000); Upper(97)
word~% = &H12F4
PRINT HEX$(Swap16(word~%)); " "; HEX$(Swap32(-256)); " "; HEX$(Swap64(&H81020304050607F8~&&))
