DATA red, green

FUNCTION NextColor$
    READ color$
    NextColor$ = color$
END FUNCTION

SUB StartColorsOver
    RESTORE
END SUB
