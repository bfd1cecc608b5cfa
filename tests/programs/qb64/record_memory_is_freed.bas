' However a record goes away, what it owns is freed.
DECLARE LIBRARY
    FUNCTION sbrk%& (BYVAL increment AS _OFFSET)
END DECLARE
TYPE Note
    text AS STRING
    lines(1) _DYNAMIC AS STRING
END TYPE
REDIM SHARED notes(0) AS Note
DIM block AS _MEM
ON ERROR GOTO abandoned

nextRound:
round = round + 1
IF round = 3 THEN baseline%& = sbrk(0)
IF round = 5000 THEN PRINT "megabytes leaked:"; (sbrk(0) - baseline%&) \ 1000000: END
REDIM notes(3) AS Note
notes(3) = MakeNote: notes(2) = notes(3): notes(1) = notes(2): notes(0) = notes(1)
REDIM _PRESERVE notes(2) AS Note
REDIM _RETAIN notes(1 TO 2) AS Note
ERASE notes(1).lines
block = _MEMNEW(1000): _MEMFREE block
FailWith notes(2)

abandoned:
RESUME nextRound

FUNCTION MakeNote AS Note
    DIM draft AS Note
    draft.text = SPACE$(1000): draft.lines(1) = draft.text
    MakeNote = draft
END FUNCTION

SUB FailWith (item AS Note)
    DIM own AS Note, table(1) AS Note
    own = item: table(1) = item
    SWAP own.text, item.text
    ERASE notes
    ERROR 5
END SUB
