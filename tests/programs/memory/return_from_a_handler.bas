' A handler's RETURN never goes into a procedure's routine, whose frame it does not have.
ON ERROR GOTO handler
Inner 3
END
handler: PRINT ERR: RETURN

SUB Inner (n)
  DIM spare(100): word$ = "local"
  GOSUB routine
  PRINT word$; spare(n)
  EXIT SUB
routine:
  IF n = 4 THEN GOSUB routine
  ERROR 6
  RETURN
END SUB
