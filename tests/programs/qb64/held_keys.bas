' _KEYDOWN, _KEYHIT and _BUTTON follow a script that holds two keys, on the clock of --stop-after.
DO
    code = _KEYHIT
    IF code THEN PRINT code; _KEYDOWN(19712); _KEYDOWN(32); _KEYDOWN(100304)
    IF _KEYDOWN(19712) THEN frame_count = frame_count + 1
    _LIMIT 10
LOOP UNTIL code = 113
PRINT frame_count >= 15 AND frame_count <= 22
WHILE _DEVICEINPUT(1)
    IF _BUTTONCHANGE(334) THEN PRINT "right"; _BUTTONCHANGE(334); _BUTTON(334); _BUTTON(58)
WEND
PRINT LEN(INKEY$); LEN(INKEY$)
_KEYCLEAR
PRINT LEN(INKEY$)
