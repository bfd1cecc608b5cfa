' The errors of handles, formats and fonts, and the failure values of damaged or oversized assets.
$CONSOLE:ONLY
ON ERROR GOTO report
true_color& = _NEWIMAGE(4, 4, 32): indexed& = _NEWIMAGE(4, 4, 256): cells& = _NEWIMAGE(4, 4, 0)
hardware& = _COPYIMAGE(true_color&, 33)
_PUTIMAGE , -1, true_color&
_PUTIMAGE , true_color&, indexed&
_PUTIMAGE , true_color&, hardware&
_DEST hardware&
_FREEIMAGE 0
_BLEND indexed&
_SETALPHA 5, , indexed&
_PALETTECOLOR 1, 0, true_color&
_PRINTMODE _KEEPBACKGROUND, cells&
_FONT 17, indexed&
_FONT 99, indexed&
_MAPTRIANGLE (0, 0)-(1, 0)-(0, 1), indexed& TO(0, 0)-(20000, 0)-(0, 1), indexed&
PCOPY true_color&, indexed&
PRINT
PRINT _NEWIMAGE(2000000000, 2000000000, 32); _LOADIMAGE("missing.png", 32);
PRINT _LOADIMAGE(CHR$(137) + "PNG" + MKL$(169478669) + SPACE$(99), 32, "memory");
PRINT _LOADFONT("missing.ttf", 12); _LOADFONT(STRING$(99, 1), 12, "memory")
SYSTEM

report:
PRINT ERR;
RESUME NEXT
