' The mathematical and bit functions, folded and at run time. QB64pe printed the expected output.
$CONSOLE:ONLY
CONST TAU = _PI(2), MASK = 2 ^ 40 - 1, ROOT = SQR(16)
half# = .5: two% = 2: byte~%% = 129: negative& = -7: top~&& = -1
PRINT TAU; MASK; ROOT; _PI(half#); _ROUND(half# * 5); _CEIL(half#); _CEIL(-half# * 3)
PRINT _ASIN(half#); _ACOS(half#); _ATAN2(half#, -1); _HYPOT(3, two% * 2); _ARCSEC(two%); _ARCCOT(1)
PRINT CSNG(_SINH(half#)); CSNG(_ACOSH(two%)); CSNG(_SEC(half#)); CSNG(_COTH(half#)); CSNG(_CSCH(half#))
PRINT _D2R(90 * two%); _R2D(half#); _D2G(9); _G2R(200); _R2G(half#); SIN(two%); EXP(half#); LOG(two%)
PRINT _MIN(half#, two%); _MAX(negative&, two%); _MAX(top~&&, 5); _CLAMP(negative&, 9, -3); _CLAMP(half#, 0, .25); _MIN(3, 4)
PRINT _SHL(byte~%%, 62); _SHR(negative&, 60); _SHL(1, two%); _ROL(byte~%%, 1); _ROR(two%, 2); _ROR(negative&, two%); _ROL(129~%%, 9)
PRINT _READBIT(byte~%%, 7); _READBIT(5, 1); _SETBIT(two%, 40); _RESETBIT(byte~%%, 0); _TOGGLEBIT(two%, two%)
PRINT _CAST(LONG, half# * 5.5); _CAST(_BYTE, byte~%%); _CAST(_UNSIGNED INTEGER, negative&); _CAST(SINGLE, 1 / 3)
PRINT ABS(negative&); SGN(top~&&); SGN(negative&); FIX(-half# * 3); INT(-half#)
SYSTEM
