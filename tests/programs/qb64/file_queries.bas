$CONSOLE:ONLY
ON ERROR GOTO report_error
MKDIR "Art"
MKDIR "Art/more"
_WRITEFILE "Art/ship.png", "12345"
_WRITEFILE "Art/README", ""
PRINT _FILEEXISTS("art\SHIP.PNG"); _DIREXISTS("ART\"); _DIREXISTS("."); _FILEEXISTS(""); _FILEEXISTS("Art/*.png")
PRINT _FILELEN("Art/ship.png"); _GETATTR("Art"); LEN(_FILEDATETIME$("Art/ship.png"))
FOR index = 1 TO 4
    READ pattern$
    entry$ = _FILES$(pattern$)
    DO WHILE LEN(entry$): PRINT entry$; " ";: entry$ = _FILES$: LOOP
    PRINT "|"
NEXT
DATA Art, Art/*.png, Art/README, missing/*
entry$ = _FILES$
PRINT _FULLPATH$("Art/more/..") = _CWD$ + "Art/"; _CWD$ = _STARTDIR$
entry$ = _FULLPATH$("missing")
PRINT _COMMANDCOUNT; COMMAND$(2); "["; COMMAND$(3); "]"; SHELL("exit 7")
SYSTEM
report_error:
PRINT "error"; ERR
RESUME NEXT
