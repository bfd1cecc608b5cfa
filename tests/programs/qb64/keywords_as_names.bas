$CONSOLE:ONLY
TYPE point
    x AS LONG
END TYPE
DIM corner AS point, hit%
width = 4: corner.x = width * 2
Greet "you", width
Pos 3
CALL Pos(corner.x)
IF width THEN CALL _DELAY(0) ELSE CALL BEEP
hit% = 7
Hide 1
RANDOMIZE USING 7
PRINT RND; 23E+"a"; INSTR(, "abc", "c"); LEN(SPC(2)); 255F
SYSTEM

SUB Greet (who AS STRING, width)
    PRINT who; width
END SUB

SUB Pos (n AS LONG)
    PRINT n
END FUNCTION

SUB Hide (hit%)
    SHARED hit%
    PRINT hit%
END SUB
