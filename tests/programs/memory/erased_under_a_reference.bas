' An element that is passed outlives its array, whoever erases that. It is then copied back if it can be.
TYPE Item: count AS LONG: tag AS STRING * 8: END TYPE
DIM SHARED fired
REDIM SHARED numbers(50), words$(50), items(50) AS Item
ON ERROR GOTO handler
words$(50) = "by a handler"
Change numbers(50), words$(50), items(50).count, items(50), -1

REDIM numbers(50), words$(50), items(50) AS Item
words$(50) = "by a trap"
ON TIMER(.01) GOSUB trap: TIMER ON
Change numbers(50), words$(50), items(50).count, items(50), 0
END

handler: PRINT "error"; ERR: GOSUB shrink: RESUME NEXT
trap: TIMER OFF: GOSUB shrink: fired = -1: RETURN
shrink: ERASE numbers, words$, items: REDIM numbers(1), words$(1), items(1) AS Item: RETURN

SUB Change (number, word$, count&, whole AS Item, fails)
  IF fails THEN ERROR 5 ELSE DO: LOOP UNTIL fired
  number = 1: word$ = word$ + "!": count& = 5: whole.tag = "changed"
  PRINT word$
END SUB
