' An item that is no number stays the next one.
ON ERROR GOTO trap
DATA word, 40000
READ n
READ text$: PRINT text$
READ n%
READ n
END
trap: PRINT "error"; ERR: RESUME NEXT
