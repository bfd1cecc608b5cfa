' A tumbling cube. Each frame is drawn on a hidden page and then shown, so
' that nothing flickers. Press a key to stop.

DIM x(0 TO 7), y(0 TO 7), edgeX(0 TO 3), edgeY(0 TO 3), corners%(1 TO 6, 0 TO 3)
FOR face% = 1 TO 6
    FOR i% = 0 TO 3: READ corners%(face%, i%): NEXT
NEXT
DATA 0,1,3,2, 4,6,7,5, 0,4,5,1, 2,3,7,6, 0,2,6,4, 1,5,7,3

SCREEN 9
WINDOW (-2.8, -2.1)-(2.8, 2.1)
DO
    page% = 1 - page%
    SCREEN 9, , page%, 1 - page%
    CLS
    PRINT "Press a key to stop"

    ' The three bits of a corner's number say on which sides it lies.
    angle = angle + .015
    FOR corner% = 0 TO 7
        a = SGN((corner% AND 1) - .5): b = SGN((corner% AND 2) - .5): c = SGN((corner% AND 4) - .5)
        Turn a, c, angle + .6
        Turn b, c, angle * .7 + .5
        x(corner%) = a * 5 / (c + 5): y(corner%) = b * 5 / (c + 5)
    NEXT

    FOR face% = 1 TO 6
        FOR i% = 0 TO 3
            edgeX(i%) = x(corners%(face%, i%)): edgeY(i%) = y(corners%(face%, i%))
        NEXT
        DrawFace edgeX(), edgeY(), face% + 8
    NEXT
    WAIT &H3DA, 8, 8: WAIT &H3DA, 8
LOOP WHILE INKEY$ = ""

SUB Turn (a, b, angle)
    turned = a * COS(angle) - b * SIN(angle)
    b = a * SIN(angle) + b * COS(angle)
    a = turned
END SUB

' A face whose corners go clockwise is turned away, and one that is nearly
' edge on has no inside to paint.
SUB DrawFace (x(), y(), shade%)
    area = (x(2) - x(0)) * (y(3) - y(1)) - (y(2) - y(0)) * (x(3) - x(1))
    IF area <= 0 THEN EXIT SUB
    PSET (x(3), y(3)), shade%
    FOR i% = 0 TO 3: LINE -(x(i%), y(i%)), shade%: NEXT
    IF area > .3 THEN PAINT ((x(0) + x(2)) / 2, (y(0) + y(2)) / 2), shade% - 8, shade%
END SUB
