' The two usual ways to the mouse driver: a routine in a string, and the driver's own entry.
DATA 55,89,E5,B8,03,00,CD,33,8B,5E,08,89,0F,8B,5E,06,89,17,5D,CA,04,00
FOR n = 1 TO 22: READ h$: code$ = code$ + CHR$(VAL("&H" + h$)): NEXT
DEF SEG = 0
driver& = PEEK(206) + 256& * PEEK(207): entry% = PEEK(204) + 256 * PEEK(205) + 2
DEF SEG = driver&
CALL ABSOLUTE(ax%, bx%, cx%, dx%, entry%): PRINT ax%; bx%
ax% = 4: cx% = 100: dx% = 50: CALL ABSOLUTE(ax%, bx%, cx%, dx%, entry%)
DEF SEG = VARSEG(code$)
CALL ABSOLUTE(x%, y%, SADD(code$)): PRINT x%; y%
DEF SEG = &H9000: CALL ABSOLUTE(0)
