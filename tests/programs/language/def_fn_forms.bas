' A block DEF FN, a space after FN, and two functions that differ in their suffix.
DEF FN h (x) = x / 2
DEF FNh$ (x) = STR$(x)
DEF FNsign (x)
    FNsign = 1
    IF x >= 0 THEN EXIT DEF
    FNsign = -1: seen = seen + 1
END DEF
PRINT FN h(3); FNh$(3); FNsign(2); FNsign(-2); seen
