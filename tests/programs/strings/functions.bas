PRINT UCASE$("Route 66"); LCASE$(" Az["); "|"; LTRIM$("  a "); "|"; RTRIM$(" b  "); "|"
PRINT STRING$(3, "xyz"); STRING$(2, 65); STRING$(0, 1); LEN(SPACE$(300))
PRINT HEX$(-1); " "; HEX$(-1&); " "; HEX$(70000.4); " "; OCT$(8)
PRINT CVSMBF(CHR$(0) + CHR$(0) + "H" + CHR$(135)); CVDMBF(MKDMBF$(.1#)); ASC(RIGHT$(MKSMBF$(1), 1))
ON ERROR GOTO trap
text$ = STRING$(2, "")
text$ = STRING$(2, 256)
text$ = SPACE$(2000000000)
text$ = HEX$(1E+10)
x# = VAL("1e999")
END
trap: PRINT ERR;: RESUME NEXT
