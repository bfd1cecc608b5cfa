' ERASE clears a static array, and frees one that is $DYNAMIC or in a procedure.
ON ERROR GOTO trap
DIM fixed[2]
'$DYNAMIC
DIM loose(2)
'$STATIC
fixed(1) = 1: loose(1) = 1
ERASE fixed, loose
PRINT fixed(1.4)
PRINT loose(1)
DIM loose(5): loose(5) = 5
REDIM PRESERVE loose(6): PRINT loose(5); UBOUND(loose)
DIM huge#(30000, 30000, 30000)
Fresh
Fresh
END
trap: PRINT "error"; ERR: RESUME NEXT
SUB Fresh
    DIM own(1), freed(1)
    own(1) = own(1) + 1: PRINT own(1)
    ERASE freed
    freed(1) = 1
END SUB
