$IF LINUX THEN
$LET PLATFORM = 1
$END IF
CONST SKY~& = _RGB32(9, 9, 99), TAU = _PI(2)
TYPE Pet
AS STRING nick
scores(1 TO 2) AS _UNSIGNED _BYTE
END TYPE
DIM AS Pet first, pets(3)
DIM block AS _MEM, flags AS _BIT * 3
REDIM _PRESERVE totals&&(4)
pets(1) = first: ASC(first.nick, 1) = &B101
block = _MEM(totals&&())
_MEMPUT block, block.OFFSET, 1 AS LONG
FOR index~%% = 0 TO 255
IF flags _ANDALSO _SHL(index~%%, 2) > 9 THEN _CONTINUE
SELECT EVERYCASE _IIF(flags, Twice(1), TAU)
CASE 1: _PUTIMAGE (0, 0)-(9, 9), _NEWIMAGE(2, 2, 32)
END SELECT
NEXT
FUNCTION Twice (n AS _INTEGER64) AS _FLOAT
Twice = n * 2
END FUNCTION
