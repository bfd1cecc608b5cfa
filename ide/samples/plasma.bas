' Plasma. The picture is drawn once; only the palette moves. Press a key to stop.

SCREEN 13
FOR y% = 0 TO 199
    FOR x% = 0 TO 319
        ripple = SIN(SQR((x% - 100) ^ 2 + (y% - 80) ^ 2) / 22)
        waves = SIN(x% / 37) + SIN(y% / 23) + SIN((x% + y%) / 51)
        PSET (x%, y%), 1 + INT((ripple + waves + 4) * 60) MOD 255
    NEXT
NEXT

' Port 3C8 takes a colour's number. Port 3C9 then takes its red, green and
' blue, each from 0 to 63, and goes on to the next colour.
CONST TURN = 6.283185
DO
    shift = shift + .03
    WAIT &H3DA, 8, 8: WAIT &H3DA, 8
    OUT &H3C8, 1
    FOR shade% = 1 TO 255
        FOR primary% = 0 TO 2
            OUT &H3C9, 31.5 + 31 * SIN(shade% * TURN / 255 + shift + primary% * 1.3)
        NEXT
    NEXT
LOOP WHILE INKEY$ = ""
