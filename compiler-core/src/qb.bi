' The declarations that programs expect of QuickBASIC's QB.BI.
TYPE RegType
    ax AS INTEGER
    bx AS INTEGER
    cx AS INTEGER
    dx AS INTEGER
    bp AS INTEGER
    si AS INTEGER
    di AS INTEGER
    flags AS INTEGER
END TYPE
TYPE RegTypeX
    ax AS INTEGER
    bx AS INTEGER
    cx AS INTEGER
    dx AS INTEGER
    bp AS INTEGER
    si AS INTEGER
    di AS INTEGER
    flags AS INTEGER
    ds AS INTEGER
    es AS INTEGER
END TYPE
DECLARE SUB INTERRUPT (number AS INTEGER, before AS RegType, after AS RegType)
DECLARE SUB INTERRUPTX (number AS INTEGER, before AS RegTypeX, after AS RegTypeX)
DECLARE SUB INT86OLD (number AS INTEGER, before() AS INTEGER, after() AS INTEGER)
DECLARE SUB INT86XOLD (number AS INTEGER, before() AS INTEGER, after() AS INTEGER)
DECLARE SUB ABSOLUTE (offset AS INTEGER)
