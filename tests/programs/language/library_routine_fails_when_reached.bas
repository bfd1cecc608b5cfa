' A routine of a Quick library is machine code: the program runs, and can trap the call.
DECLARE SUB Blit (BYVAL segment%, image%())
DECLARE FUNCTION Card% CDECL ()
ON ERROR GOTO trap
DIM image%(9)
Blit 0, image%()
PRINT Card%
END
trap: PRINT ERR: RESUME NEXT
