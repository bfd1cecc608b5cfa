' A byte order mark is no part of the first line, and the error names the file.
OPEN "SCORES.TMP" FOR OUTPUT AS #1: PRINT #1, CHR$(239); CHR$(187); CHR$(191); : CLOSE
OPEN "SCORES.TMP" FOR INPUT AS #1: PRINT EOF(1): CLOSE
OPEN "SCORES.TMP" FOR APPEND AS #1: PRINT #1, "name": CLOSE
OPEN "SCORES.TMP" FOR INPUT AS #1
LINE INPUT #1, heading$: PRINT heading$ = "name"
INPUT #1, score
