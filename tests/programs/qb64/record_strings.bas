' Records own their strings: every copy is deep.
TYPE Address
    host AS STRING
    port AS INTEGER
END TYPE
TYPE Service
    flag AS _BYTE
    label AS STRING
    endpoint AS Address
END TYPE
REDIM SHARED services(1) AS Service
DIM first AS Service, second AS Service

first.flag = 1: first.label = "cache": first.endpoint.host = "node": first.endpoint.port = 80
second = first
MID$(second.label, 1) = "C": second.endpoint.host = second.endpoint.host + "2"
Show first: Show second
first = first
SWAP first, second
SWAP first.label, second.endpoint.host
Show first: Show second

FOR i = 0 TO 1: services(i) = first: services(i).flag = i: NEXT
REDIM _PRESERVE services(2) AS Service
FOR i = 0 TO 2: Show services(i): NEXT
Rename services(1)
Show services(1)
GrowAndRename services(0)
Show services(0): PRINT UBOUND(services)
REDIM services(0) AS Service
Show services(0)
PRINT Repeat$(3)
CLEAR
Show first

SUB Show (item AS Service)
    PRINT item.flag; item.label; "@"; item.endpoint.host; item.endpoint.port
END SUB

SUB Rename (item AS Service)
    item.label = UCASE$(item.label)
END SUB

' The array moves while one of its elements is the argument.
SUB GrowAndRename (item AS Service)
    REDIM _PRESERVE services(100000) AS Service
    item.label = item.label + "!"
END SUB

FUNCTION Repeat$ (depth AS LONG)
    DIM own AS Address, table(1) AS Address
    IF LEN(own.host) + LEN(table(1).host) THEN PRINT "not empty"
    own.host = STR$(depth): table(1) = own
    IF depth THEN inner$ = Repeat$(depth - 1)
    Repeat$ = own.host + inner$ + table(1).host
END FUNCTION
