' An include's code runs where it stands, and a run-time error in it names that file.
PRINT "before"
REM $INCLUDE: 'PART.BI'
