' SPC takes its count modulo the width, so a whole row is no blanks.
PRINT SPC(80); "a"; SPC(83); "b"
