' QB64 ends the program at most of these errors.
DIM SHARED AS _MEM block, other, unset
ON ERROR GOTO failed
block = _MEMNEW(8)

PRINT "bounds:";
FOR index& = 0 TO 2: _MEMPUT block, block.OFFSET + 4 * index&, index& + 1 AS LONG: NEXT
PRINT _MEMGET(block, block.OFFSET + 4, LONG);
PRINT _MEMGET(block, block.OFFSET + 5, LONG);
PRINT _MEMGET(block, block.OFFSET - 1, _BYTE);
_MEMFILL block, block.OFFSET + 1, 8, 0 AS _BYTE
_MEMFILL block, block.OFFSET, -1, 0 AS _BYTE
_MEMFILL block, block.OFFSET, 1, ""
other = _MEM(block.OFFSET + 4, 5)
other = _MEM(4096, 1)

PRINT: PRINT "forged:";
other = block: other.SIZE = 1000
_MEMPUT other, other.OFFSET + 100, 1 AS LONG
other = _MEM(unset): _MEMFILL other, other.OFFSET, other.SIZE, 85 AS _BYTE
PRINT _MEMGET(unset, unset.OFFSET, LONG);
_MEMFILL other, other.OFFSET, other.SIZE, 0 AS _BYTE

PRINT: PRINT "copy:";
_MEMCOPY block, block.OFFSET, 9 TO block, block.OFFSET
_MEMCOPY block, block.OFFSET, 8 TO block, block.OFFSET + 1
_MEMCOPY unset, 0, 1 TO block, block.OFFSET

PRINT: PRINT "freed:";
other = _MEM(block.OFFSET + 4, 4)
_MEMFREE block
PRINT _MEMGET(other, other.OFFSET, LONG);
_MEMFREE block
_MEMFREE unset

PRINT: PRINT "gone:";
LendLocal
PRINT _MEMGET(block, block.OFFSET, LONG);
REDIM values(3) AS LONG
block = _MEM(values())
REDIM _PRESERVE values(4) AS LONG
_MEMPUT block, block.OFFSET, 1 AS LONG
text$ = "short"
block = _MEM(_OFFSET(text$), 5)
text$ = SPACE$(1000)
_MEMPUT block, block.OFFSET, "x"
PRINT
END

failed:
PRINT ERR;
RESUME NEXT

SUB LendLocal
    DIM number AS LONG
    block = _MEM(number)
END SUB
