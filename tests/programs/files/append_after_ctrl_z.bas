' APPEND takes off the Ctrl-Z that would hide what it adds, and SEEK still works.
OPEN "O", #1, "LOG.TMP": PRINT #1, "old": PRINT #1, CHR$(26);: CLOSE 1
OPEN "A", 1, "LOG.TMP"
PRINT SEEK(1); LOF(1)
PRINT #1, "new"
SEEK #1, 1: PRINT #1, "O";
CLOSE 1
OPEN "I", 1, "LOG.TMP"
INPUT #1, first$, second$
PRINT first$; " "; second$; EOF(1); LOF(1)
