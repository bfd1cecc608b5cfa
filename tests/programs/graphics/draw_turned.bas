' Fractions of a pixel carry over, so a turned figure closes.
SCREEN 12
DRAW "BM100,100 S3"
FOR angle = 0 TO 350 STEP 10
    DRAW "TA=" + VARPTR$(angle) + "R7"
NEXT
PRINT POINT(0); POINT(1)

' Turning allows for the shape of a pixel.
SCREEN 2
DRAW "BM100,100 A1 R24"
PRINT POINT(0); POINT(1)
