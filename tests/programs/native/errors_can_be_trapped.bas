DECLARE SUB Lost LIB "./no such library.so" ()
DECLARE FUNCTION Absent# LIB "libm.so.6" ()
DECLARE FUNCTION Root# LIB "libm.so.6" ALIAS "sqrt" (BYVAL x#)
DECLARE SUB Zero LIB "libc.so.6" ALIAS "bzero" (values%(), BYVAL size&)

PRINT "nothing is loaded yet"
ON ERROR GOTO report
Lost
x# = 7
x# = Absent
x# = Root(-1)
REDIM gone%(1)
ERASE gone%
Zero gone%(), 2
PRINT x#; Root(9)
ON ERROR GOTO 0
PRINT Absent

report:
PRINT ERR;
RESUME NEXT
