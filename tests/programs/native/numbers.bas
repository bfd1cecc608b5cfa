' Numbers go to C by value or by address, and come back in each width.
DECLARE FUNCTION Cbrt# LIB "libm.so.6" ALIAS "cbrt" (BYVAL x AS DOUBLE)
DECLARE FUNCTION hypotf! LIB "libm.so.6" (BYVAL x!, BYVAL y!)
DECLARE FUNCTION ldexp# LIB "libm.so.6" (BYVAL x#, BYVAL power&)
DECLARE FUNCTION frexp# LIB "libm.so.6" (BYVAL x#, power&)
DECLARE FUNCTION Swapped% LIB "libc.so.6" ALIAS "htons" (BYVAL n%)
DECLARE FUNCTION atoi& LIB "libc.so.6" (text$)
DECLARE SUB Copy LIB "libc.so.6" ALIAS "memcpy" (target#, source#, BYVAL size&)

PRINT Cbrt#(8); hypotf(3, 4); ldexp(1.5, 4)
power& = 1
PRINT frexp(48, power&); power&
PRINT frexp(1024, (power&)); power&
PRINT Swapped(255); Swapped(1); atoi("-70000")
Copy x#, 6 * 7, 8
PRINT x#
FOR i = 1 TO 1000
  total# = total# + frexp(i, power&) * 2 ^ power&
NEXT
PRINT total#
