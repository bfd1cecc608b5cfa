' The Mandelbrot set. The arrow keys move, + and - zoom, and Esc ends.

DEFDBL A-Z
CONST DEPTH = 300

SCREEN 12
FOR shade% = 1 TO 15
    glow = shade% / 15
    PALETTE shade%, CINT(63 * glow) + 256& * CINT(60 * glow ^ 2) + 65536 * CINT(28 + 25 * SIN(6 * glow))
NEXT

centreX = -.7: centreY = 0: span = 3.2
DO
    FOR row% = 0 TO 479
        rowY = centreY + (row% - 240) * span / 640
        FOR column% = 0 TO 639
            PSET (column%, row%), ShadeAt%(centreX + (column% - 320) * span / 640, rowY)
        NEXT
    NEXT
    LOCATE 30, 2: PRINT "Arrows move, + and - zoom, Esc ends";

    DO: pressed$ = INKEY$: LOOP WHILE pressed$ = ""
    SELECT CASE pressed$
        CASE CHR$(0) + "K": centreX = centreX - span / 8
        CASE CHR$(0) + "M": centreX = centreX + span / 8
        CASE CHR$(0) + "H": centreY = centreY - span / 8
        CASE CHR$(0) + "P": centreY = centreY + span / 8
        CASE "+", "=": span = span / 2
        CASE "-": span = span * 2
    END SELECT
LOOP UNTIL pressed$ = CHR$(27)

' Squares a point and adds its start, again and again. The colour tells how
' soon it flies off; 0 is for a point that never does.
FUNCTION ShadeAt% (startX, startY)
    FOR turns% = 1 TO DEPTH
        nextX = x * x - y * y + startX
        y = 2 * x * y + startY
        x = nextX
        IF x * x + y * y > 4 THEN
            ShadeAt% = 15 - ABS(turns% MOD 28 - 14)
            EXIT FUNCTION
        END IF
    NEXT
END FUNCTION
