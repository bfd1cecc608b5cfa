' A float goes on as an infinity. An integer division is an error that a handler can take.
$CONSOLE:ONLY
ON ERROR GOTO report
large! = 1E+38
PRINT 1 / zero; -1 / zero; zero / zero; large! * large!; zero ^ -1; 1 / (zero * -1)
whole& = 1 / zero: PRINT whole&
PRINT 1 \ zero%
PRINT 1 MOD zero~&&
lowest&& = &H8000000000000000: divisor&& = -1
PRINT lowest&& \ divisor&&; lowest&& MOD divisor&&
SYSTEM
report: PRINT "error"; ERR: RESUME NEXT
