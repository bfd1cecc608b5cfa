TYPE Note
    octave AS INTEGER
    length AS INTEGER
END TYPE
TYPE Shape
    tag AS STRING * 1
    path AS STRING * 4
    size AS SINGLE
    tone AS Note
END TYPE
DIM one AS Shape, many(5) AS Shape, only(0) AS Shape

' An element's field has the segment of its array, also in an array of one element.
many(3).tone.length = 8
PRINT VARSEG(many(3).tone.length) = VARSEG(many(0)); VARPTR(many(3).tone.length) - VARPTR(many(3))
PRINT VARSEG(only(0).size) = VARSEG(only(0)); VARPTR(only(0).size) - VARPTR(only(0))
ShowElement many()

' A parameter that refers to a field lies inside the record.
one.tone.length = 6
start% = VARPTR(one)
ShowNote one.tone, start%
ShowNote many(3).tone, 0

' VARPTR$ holds the field's address, and DRAW reads no more than the field.
PRINT CVI(MID$(VARPTR$(one.size), 2)) - start%
SCREEN 13
one.path = "R3D4": one.size = 20: one.tone.octave = 7: many(2).size = 5
DRAW "BM0,0 X" + VARPTR$(one.path) + "R=" + VARPTR$(one.size) + "D=" + VARPTR$(one.tone.octave)
DRAW "R=" + VARPTR$(many(2).size)
PRINT POINT(0); POINT(1)

' Machine code reaches the next field: push bp; mov bp, sp; mov bx, [bp+6]; inc word [bx+2]; pop bp; retf 2
code$ = CHR$(&H55) + MKI$(&HE589) + MKI$(&H5E8B) + CHR$(6) + MKI$(&H47FF) + CHR$(2) + CHR$(&H5D) + MKI$(&H2CA) + CHR$(0)
DIM other AS Note
CALL ABSOLUTE(other.octave, SADD(code$))
PRINT other.length

' The parameter's address is the first that is taken.
DIM last AS Note
last.length = 9
PRINT GetAddress%(last.octave) - VARPTR(last)
UseLocal

FUNCTION GetAddress% (number%)
    PRINT PEEK(VARPTR(number%) + 2);
    GetAddress% = VARPTR(number%)
END FUNCTION

SUB UseLocal
    DIM own AS Shape
    own.tone.length = 4
    PRINT GetAddress%(own.tone.octave) - VARPTR(own)
END SUB

SUB ShowElement (shapes() AS Shape)
    DEF SEG = VARSEG(shapes(3))
    PRINT PEEK(VARPTR(shapes(3).tone.length))
    DEF SEG
END SUB

SUB ShowNote (n AS Note, start%)
    PRINT VARPTR(n.length) - VARPTR(n); PEEK(VARPTR(n.length))
    IF start% THEN PRINT VARPTR(n.length) - start%
END SUB
