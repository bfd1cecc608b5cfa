' Pages in any mode, a screen that is an image, video memory, and a palette that pages share.
SCREEN 13
DEF SEG = &HA000: POKE 321, 44
PCOPY 0, 3: CLS
_PALETTECOLOR 44, _RGB32(1, 2, 3)
_SOURCE 3: copied = POINT(1, 1): shared_color$ = HEX$(_PALETTECOLOR(44, 3))
OUT &H3C8, 9: OUT &H3C9, 63: OUT &H3C9, 0: OUT &H3C9, 16: port_color$ = HEX$(_PALETTECOLOR(9))

canvas& = _NEWIMAGE(100, 50, 32)
SCREEN canvas&
SCREEN , , 1, 0
PSET (5, 5), _RGB32(9): is_hidden = _DEST <> _DISPLAY
PCOPY 1, 0
SCREEN 0
WIDTH 100, 40: columns = _WIDTH: rows = _HEIGHT
_SOURCE canvas&: kept$ = HEX$(POINT(5, 5))
_FREEIMAGE canvas&
CONST YELLOW = _RGB(255, 255, 80, 12), LEVEL = _RED(19, 256)
_ECHO STR$(YELLOW) + STR$(LEVEL)
PRINT copied; shared_color$; " "; port_color$; is_hidden; columns; rows; kept$
SYSTEM
