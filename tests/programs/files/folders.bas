' DOS paths: backslashes, any letter case, a drive letter, wildcards.
ON ERROR GOTO trap
MKDIR "Saves"
OPEN "SAVES\One.sav" FOR OUTPUT AS #1: PRINT #1, "first": CLOSE
CHDIR "saves"
OPEN "two.SAV" FOR OUTPUT AS #1: CLOSE
NAME "TWO.SAV" AS "..\moved.txt"
OPEN "C:\SAVES\ONE.SAV" FOR INPUT AS #1: INPUT #1, text$: CLOSE
PRINT text$
CHDIR "\"
t$ = "exists": MKDIR "SAVES"
t$ = "not empty": RMDIR "saves"
t$ = "kill": KILL "saves\*.s?v": KILL "MOVED.*": RMDIR "saves"
t$ = "gone": CHDIR "saves"
t$ = "no match": FILES "*.txt"
END
trap: PRINT t$; ERR: RESUME NEXT
