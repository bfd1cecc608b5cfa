' In a UTF-8 program, zones, TAB and USING count characters.
PRINT "Привет", "x"; TAB(18); "y"
PRINT USING "\  \|!|"; "Жук"; "Яма"
PRINT STRING$(3, "Ж")
