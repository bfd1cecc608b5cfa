' A piano. The letters A to K are its white keys, and the row above its black
' ones. Space plays a tune, and Esc ends.

DEFINT A-Z
CONST LETTERS$ = "AWSEDFTGYHUJK" ' a semitone apart, from C to C

SCREEN 12
LOCATE 5, 19: PRINT "Play the letters. Space for a tune, Esc ends."
FOR note = 1 TO LEN(LETTERS$)
    DrawKey note
NEXT

PLAY "MB T140"
DO
    pressed$ = UCASE$(INPUT$(1))
    note = INSTR(LETTERS$, pressed$)
    IF note THEN
        SOUND 0, 0
        PLAY "L4 N" + STR$(24 + note)
        LINE (0, 370)-(639, 400), 0, BF
        CIRCLE (Middle(note), 385), 10, 14: PAINT STEP(0, 0), 14
    ELSEIF pressed$ = " " THEN
        PLAY "O2 L4 E E F G G F E D C C D E D. C8 C2"
    END IF
LOOP UNTIL pressed$ = CHR$(27)
SOUND 0, 0

' No black key lies between E and F, or between B and C.
FUNCTION Middle (note)
    Middle = 64 + 32 * (note - (note > 5) - (note > 12))
END FUNCTION

SUB DrawKey (note)
    x = Middle(note)
    IF INSTR("WETYU", MID$(LETTERS$, note, 1)) THEN
        LINE (x - 18, 150)-(x + 18, 270), 8, BF
        row = 9
    ELSE
        ' PAINT stops at the black key that is already there.
        LINE (x - 31, 150)-(x + 31, 340), 8, B
        PAINT (x, 330), 15, 8
        row = 23
    END IF
    LOCATE row, x \ 8 + 1: PRINT MID$(LETTERS$, note, 1)
END SUB
