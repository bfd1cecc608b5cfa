' C receives 0.0 where IEEE arithmetic gives -0.0, by value and by address.
DECLARE FUNCTION copysign# LIB "libm.so.6" (BYVAL magnitude#, BYVAL sign#)
DECLARE SUB CopyBytes LIB "libc.so.6" ALIAS "memcpy" (target&, source!, BYVAL size&)
FOR i = 0 TO 0
  y = i * -3
  PRINT copysign(1, y)
  CopyBytes bits&, (y), 4: PRINT bits&
  passed = y: CopyBytes bits&, passed, 4: PRINT bits&
NEXT
