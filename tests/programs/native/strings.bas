' A string goes to C with a NUL after it, and a variable gets C's changes back.
DECLARE FUNCTION strlen& LIB "libc.so.6" (text AS STRING)
DECLARE FUNCTION strchr$ LIB "libc.so.6" (text$, BYVAL code&)
DECLARE SUB Fill LIB "libc.so.6" ALIAS "memset" (text$, BYVAL code&, BYVAL count&)
DECLARE SUB FillCopy LIB "libc.so.6" ALIAS "memset" (BYVAL text$, BYVAL code&, BYVAL count&)
DECLARE SUB Show LIB "libc.so.6" ALIAS "puts" (BYVAL text AS ANY)
DECLARE FUNCTION Differ& LIB "libc.so.6" ALIAS "memcmp" (a$, b$)
DIM fixed AS STRING * 4

word$ = "abcdef"
PRINT strlen(word$); strlen(LEFT$(word$, 2)); strlen(""); strlen(unset$); strlen(CHR$(65))
PRINT strchr(word$ + "g", 101); "|"; strchr(word$, 122); "|"
Fill word$, 42, 2
FillCopy word$, 45, 6
Fill (word$), 45, 6
fixed = "wxyz"
Fill fixed, 46, 3
PRINT word$; " "; fixed; strlen(fixed)

' The lengths of the strings follow the parameters, so this is memcmp(a, b, 3).
PRINT Differ("a" + CHR$(0) + "b", "a" + CHR$(0) + "c") < 0

PRINT "BASIC, then ";
Show "C"
Show 6 * 7
Show -1.5
Show 1# / 3
PRINT "BASIC again"

OPEN "record" FOR RANDOM AS #1 LEN = 3
FIELD #1, 3 AS part$
LSET part$ = "abc"
Fill part$, 35, 1
PUT #1, 1
LSET part$ = ""
GET #1, 1
PRINT part$
