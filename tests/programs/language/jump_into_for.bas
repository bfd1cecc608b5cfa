' A loop whose FOR never ran has an end and a step of 0; one that is left and re-entered goes on.
i = 3
GOTO inside
FOR i = 1 TO 5
inside: PRINT i;
NEXT
PRINT i
FOR j% = 1 TO 3
    GOTO away
back:
NEXT
END
away: PRINT j%: GOTO back
