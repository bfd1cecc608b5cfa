' A literal takes the smallest type that holds its digits, unless a suffix or D says otherwise.
PRINT 1 / 3; 1# / 3; 1D0 / 3
PRINT 1.234567 * 1; 1.23456789 * 1; 3000000000 + 1; 32768! + .5
PRINT 100000 / 3; LEN("ab") / 3; (LEN("ab") + 2) / 3
PRINT 2 ^ -1 * -3; 5 - -2; +4; 1 + _
    2
PRINT "say ""hi"""; "open
ON ERROR GOTO trap
PRINT 32767 + 1
PRINT 32767& + 1
n% = 32768
PRINT 1 \ 0
END
trap: PRINT "error"; ERR: RESUME NEXT
