'$INCLUDE: 'shared.bi'
COMMON SHARED total%, words$()
DIM SHARED own
PRINT "the code of another module does not run"
SUB Add (text$)
    words$(total%) = text$: total% = total% + 1: own = 9
END SUB
FUNCTION Twice% (p AS Pair)
    Twice% = p.a * 2
END FUNCTION
