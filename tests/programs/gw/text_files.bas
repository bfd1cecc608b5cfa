10 REM An item is never cut, a line feed is part of a line, and Ctrl-Z ends the file.
20 OPEN "O", 1, "A.TXT": WIDTH #1, 8
30 PRINT #1, "abcde"; "fghijklmno"; 1: WRITE #1, 100, 200, "three"
40 PRINT #1, "x"; CHR$(10); "y": CLOSE
50 OPEN "I", 1, "A.TXT": PRINT LOF(1)
60 WHILE NOT EOF(1): LINE INPUT #1, L$: PRINT LEN(L$);: WEND: PRINT
