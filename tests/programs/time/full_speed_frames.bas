' At full speed, frames that would take 27 minutes finish within the time limit.
DO
    LOCATE 5, x% + 1: PRINT "";
    IF INKEY$ = "a" THEN x% = 1
    frameCount& = frameCount& + 1
LOOP UNTIL frameCount& = 100000
PRINT frameCount&
