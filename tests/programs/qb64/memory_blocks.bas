$CONSOLE:ONLY
TYPE Sample
    level AS SINGLE
    code AS STRING * 2
    bytes(3) AS _UNSIGNED _BYTE
END TYPE
DIM AS _MEM block, other
DIM item AS Sample, copy AS Sample, values(1 TO 100) AS LONG, total AS LONG

' A loop sees stores through a block, and a block sees stores to its variable.
block = _MEM(total)
FOR i& = 1 TO 5
    total = total + i&
    _MEMPUT block, block.OFFSET, 2 * _MEMGET(block, block.OFFSET, LONG) AS LONG
NEXT
PRINT total; block.TYPE

block = _MEM(values())
FOR i& = 0 TO 99: _MEMPUT block, block.OFFSET + 4 * i&, i& * i& AS LONG: NEXT
PRINT values(100); block.SIZE; block.ELEMENTSIZE; block.TYPE
Clobber values(2)
PRINT values(2)

item.level = 1.5: item.code = "ok": item.bytes(3) = 200
other = _MEMNEW(2 * LEN(item))
_MEMFILL other, other.OFFSET, other.SIZE, item
_MEMGET other, other.OFFSET + LEN(item), copy
PRINT copy.level; copy.code; copy.bytes(3); _MEMGET(other, other.OFFSET + 4, STRING * 2)
block = _MEM(copy.bytes())
_MEMCOPY other, other.OFFSET + 4, 2 TO block, block.OFFSET + 1
PRINT block.SIZE; copy.bytes(1); copy.bytes(2); _MEMGET(block, block.OFFSET + 3, _BYTE)

text$ = "hello"
block = _MEM(_OFFSET(text$) + 1, 2)
_MEMPUT block, block.OFFSET, "EL"
PRINT text$
SYSTEM

SUB Clobber (number AS LONG)
    DIM block AS _MEM
    block = _MEM(number)
    _MEMFILL block, block.OFFSET, 4, 255 AS _UNSIGNED _BYTE
END SUB
