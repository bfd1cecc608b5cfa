' A file has no width until WIDTH gives it one. An item that does not fit starts a line.
OPEN "WIDE.TMP" FOR OUTPUT AS #1
PRINT #1, 1, 2, 3, 4, 5, 6, 7; TAB(100); "far"
WIDTH #1, 30
PRINT #1, "a", "b", "c"
PRINT #1, STRING$(27, "-"); 1234; TAB(38); "x"; SPC(32); "y"
CLOSE
OPEN "WIDE.TMP" FOR INPUT AS #1
LINE INPUT #1, text$: PRINT LEN(text$)
DO UNTIL EOF(1): LINE INPUT #1, text$: PRINT text$: LOOP
