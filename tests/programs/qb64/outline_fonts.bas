' A substitute for a font of Windows: its metrics, columns that are pixels, and antialiasing.
$CONSOLE:ONLY
DIM starts(0 TO 3) AS LONG
proportional& = _LOADFONT("C:\Windows\Fonts\absent.ttf", 20)
fixed& = _LOADFONT("C:\Windows\Fonts\absent.ttf", 20, "monospace, dontblend")
PRINT proportional&; fixed&; _FONTWIDTH(proportional&); _FONTWIDTH(fixed&); _FONTHEIGHT(fixed&); _UFONTHEIGHT(fixed&)
PRINT _UCHARPOS("iWi", starts(), 8, proportional&); starts(1); starts(2); starts(3)
PrintLevels proportional&
PrintLevels fixed&
SYSTEM

SUB PrintLevels (font AS LONG)
    image& = _NEWIMAGE(200, 60, 32)
    _DEST image&: _SOURCE image&: CLS: _FONT font
    PRINT "HH";: column = POS(0): text_width = _PRINTWIDTH("HH")
    PRINT , "x": row = CSRLIN
    FOR y = 0 TO 19: FOR x = 0 TO text_width - 1
        level = _RED32(POINT(x, y))
        has_white = has_white OR level = 255: has_grey = has_grey OR (level > 0 AND level < 255)
    NEXT x, y
    _DEST _CONSOLE: PRINT column; text_width; row; has_white; has_grey
    _FREEIMAGE image&: _FREEFONT font
END SUB
