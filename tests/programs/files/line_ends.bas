' A line ends at CR LF, LF or CR, and a text file at Ctrl-Z.
OPEN "ENDS.TMP" FOR BINARY AS #1
text$ = "dos" + CHR$(13) + CHR$(10) + "unix" + CHR$(10) + CHR$(10) + "mac" + CHR$(13)
text$ = text$ + "last" + CHR$(26) + "stale"
PUT #1, , text$
CLOSE
OPEN "ENDS.TMP" FOR INPUT AS #1
DO UNTIL EOF(1)
    LINE INPUT #1, text$
    PRINT "["; text$; "]";
LOOP
PRINT
