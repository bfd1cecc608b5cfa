' Each pair is one operation on constants, then on variables.
a = .1: b = 3: i% = -7: j% = 2: h = 2.5
PRINT .1 * 3 = a * b; .1 / 3 = a / b; .1 ^ 3 = a ^ b; CDBL(.1 + 3) = CDBL(a + b)
PRINT -7 \ 2; i% \ j%; -7 MOD 2; i% MOD j%; 2.5 AND 7; h AND 7; NOT 2.5; NOT h
PRINT -7 IMP 2; i% IMP j%; -7 EQV 2; i% EQV j%; "a" < "B"; CHR$(97 + z) < "B"
