' INT86OLD and INT86XOLD need no DECLARE.
DIM r%(9)
r%(0) = &H500: r%(2) = &H1E61: CALL INT86OLD(&H16, r%(), r%())
r%(0) = &HC00: CALL INT86OLD(&H21, r%(), r%())
PRINT "keys after the flush:"; LEN(INKEY$)

r%(0) = &H3E00: r%(1) = 99: CALL INT86OLD(&H21, r%(), r%())
r%(0) = &H5900: CALL INT86OLD(&H21, r%(), r%())
PRINT "last error:"; r%(0)

' Closing a duplicate handle flushes the file and leaves it open.
OPEN "log.tmp" FOR OUTPUT AS 1: PRINT #1, "one"
r%(0) = &H4500: r%(1) = FILEATTR(1, 2): CALL INT86OLD(&H21, r%(), r%())
r%(1) = r%(0): r%(0) = &H3E00: CALL INT86OLD(&H21, r%(), r%())
PRINT #1, "two": PRINT "carry:"; r%(7) AND 1; "length:"; LOF(1)

r%(0) = &H6200: CALL INT86OLD(&H21, r%(), r%())
DEF SEG = r%(1): DEF SEG = PEEK(&H2C) + 256 * PEEK(&H2D)
WHILE PEEK(offset) OR PEEK(offset + 1): offset = offset + 1: WEND
offset = offset + 4
WHILE PEEK(offset): PRINT CHR$(PEEK(offset)); : offset = offset + 1: WEND
PRINT

' A solid glyph is loaded for code 0, and then the ROM's blank one returns.
SCREEN 9: solid$ = STRING$(14, 255)
r%(0) = &H1121: r%(2) = 14: r%(4) = SADD(solid$): r%(8) = -1: r%(9) = -1
CALL INT86XOLD(&H10, r%(), r%())
r%(0) = &H900: r%(1) = 7: r%(2) = 1: CALL INT86OLD(&H10, r%(), r%()): loaded = POINT(3, 3)
r%(0) = &H1122: CALL INT86OLD(&H10, r%(), r%())
r%(0) = &H900: CALL INT86OLD(&H10, r%(), r%())
PRINT loaded; POINT(3, 3)
