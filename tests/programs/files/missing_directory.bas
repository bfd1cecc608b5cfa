ON ERROR GOTO failed
PRINT "A new file lands beside the program"
Save "C:\GAME\SCORE.DAT", "1": Save "c:\game\score.dat", "2"
Show "C:\GAME\SCORE.DAT": Show "SCORE.DAT"
Save "\GAME\SAVES\SECOND.SAV", "second": Show "SAVES\SECOND.SAV"
BSAVE "D:\ART\LOGO.IMG", 0, 1: BLOAD "D:\ART\LOGO.IMG"

PRINT "Two paths are two files"
Show "C:\OTHER\SCORE.DAT"
Save "C:\OTHER\SCORE.DAT", "other": Save "SCORE.DAT", "plain"
Show "C:\GAME\SCORE.DAT": Show "C:\OTHER\SCORE.DAT": Show "SCORE.DAT"

PRINT "An installed file never changes"
Save "C:\BACKUP\LEDGER.DAT", "backup": Show "C:\BACKUP\LEDGER.DAT"
OPEN "C:\GAME\LEDGER.DAT" FOR APPEND AS 1: PRINT #1, "more"
KILL "C:\GAME\LEDGER.DAT"
CLOSE : Show "C:\GAME\LEDGER.DAT"
OPEN "C:\DATA\LEDGER.DAT" FOR BINARY AS 1: text$ = "O": PUT 1, 1, text$: CLOSE
Show "C:\DATA\LEDGER.DAT"
KILL "C:\TEMP\LEDGER.DAT": Show "C:\TEMP\LEDGER.DAT"
NAME "C:\OLD\LEDGER.DAT" AS "C:\OLD\LEDGER.BAK": Show "C:\OLD\LEDGER.BAK"
SHELL "COPY SCORE.DAT C:\COPIES\LEDGER.DAT > NUL": Show "C:\COPIES\LEDGER.DAT"
KILL "C:\TEMP\*.*"
KILL "BACKUP*.*"
Show "LEDGER.DAT"

PRINT "A temporary file replaces another"
Save "C:\GAME\NEW.TMP", "new": KILL "C:\GAME\LEDGER.DAT"
NAME "C:\GAME\NEW.TMP" AS "C:\GAME\LEDGER.DAT": Show "C:\GAME\LEDGER.DAT": Show "NEW.TMP"
Save "C:\TEMP\REPORT", "report": NAME "C:\TEMP\REPORT" AS "REPORT"
Show "REPORT": Show "C:\TEMP\REPORT"

PRINT "Directories"
MKDIR "C:\GAME": Show "C:\GAME\SCORE.DAT"
MKDIR "C:\NONE\INNER"
MKDIR "C:\GONE": RMDIR "C:\GONE": OPEN "C:\GONE\X" FOR OUTPUT AS 1
OPEN "RELATIVE\X" FOR OUTPUT AS 1
END
failed: hasFailed = -1: PRINT "error"; ERR: RESUME NEXT

SUB Save (path$, text$)
    OPEN path$ FOR OUTPUT AS 9: PRINT #9, text$: CLOSE 9
END SUB

SUB Show (path$)
    SHARED hasFailed
    hasFailed = 0: OPEN path$ FOR INPUT AS 9
    IF hasFailed THEN EXIT SUB
    DO UNTIL EOF(9): LINE INPUT #9, text$: PRINT text$; ";"; : LOOP
    CLOSE 9: PRINT
END SUB
