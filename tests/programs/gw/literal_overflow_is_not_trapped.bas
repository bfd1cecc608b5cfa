10 REM A literal that is too large is the largest number, and READ assigns the start of a malformed item.
20 ON ERROR GOTO 900
30 PRINT 1E39
40 A=5:READ A:PRINT A
50 READ A$:PRINT A$
60 END
70 DATA 12AB
900 PRINT "error";ERR;"in";ERL:RESUME NEXT
