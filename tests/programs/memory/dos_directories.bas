'$INCLUDE: 'QB.BI'
MKDIR "OUTER": Dos &H39, "OUTER", "": Dos &H3B, "OUTER", "": Dos &H3B, "MISSING", ""
OPEN "A.TXT" FOR OUTPUT AS 1: CLOSE
Dos &H56, "A.TXT", "B.TXT": Dos &H41, "A.TXT", "": Dos &H41, "*.TXT", "": Dos &H41, "B.TXT", ""
CHDIR "..": Dos &H3A, "OUTER", ""

' DOS and BASIC share the position of a file.
DIM r AS RegTypeX
OPEN "C.BIN" FOR BINARY AS 1
text$ = "ab": PUT 1, , text$
text$ = "cd": r.ax = &H4000: r.bx = FILEATTR(1, 2): r.cx = 2: r.ds = VARSEG(text$): r.dx = SADD(text$)
CALL INTERRUPTX(&H21, r, r)
text$ = "ef": PUT 1, , text$
SEEK 1, 1: PRINT INPUT$(LOF(1), 1)

SUB Dos (service%, first$, second$)
    DIM r AS RegTypeX
    old$ = first$ + CHR$(0): new$ = second$ + CHR$(0)
    r.ax = service% * 256: r.ds = VARSEG(old$): r.es = r.ds: r.dx = SADD(old$): r.di = SADD(new$)
    CALL INTERRUPTX(&H21, r, r)
    IF r.flags AND 1 THEN PRINT "error"; r.ax ELSE PRINT "ok"
END SUB
