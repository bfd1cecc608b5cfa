' INPUT # passes over a byte order mark. Quotes may hold a line end, or a number.
q$ = CHR$(34)
OPEN "SHEET.TMP" FOR OUTPUT AS #1
PRINT #1, CHR$(239); CHR$(187); CHR$(191); "12,"; q$; "two"
PRINT #1, "lines"; q$; " , tail  "
PRINT #1, ""
PRINT #1, q$; "7"; q$; CHR$(9); "x9 &H10"
CLOSE
OPEN "SHEET.TMP" FOR INPUT AS #1
INPUT #1, n, quoted$, plain$, blank$, a, b, c
PRINT n; LEN(quoted$); "["; plain$; "]["; blank$; "]"; a; b; c; EOF(1)
