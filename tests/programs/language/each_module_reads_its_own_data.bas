DATA 1, 2, 3
ON ERROR GOTO failed
READ a: PRINT a; NextColor$
READ a: PRINT a; NextColor$
StartColorsOver
READ a: PRINT a; NextColor$
READ a
END
failed: PRINT "error"; ERR: RESUME NEXT
