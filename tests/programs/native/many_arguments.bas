'$DIALECT: basic64
' Arguments beyond the registers go on the stack, and a LONG can hold a pointer.
DECLARE FUNCTION printf% LIB "libc.so.6" (form$, a%, b&, c$, d%, e%, f%, g%, h#, i#, j#, k#, l#, m#, n#, o#, p#)
DECLARE FUNCTION strdup& LIB "libc.so.6" (text$)
DECLARE FUNCTION TextAt$ LIB "libc.so.6" ALIAS "strchr" (address&, code%)
DECLARE SUB free LIB "libc.so.6" (address&)

form$ = "%d %ld %s %d %d %d %d" + " %g %g %g %g %g %g %g %g %g"
count% = printf(form$, -1, 5000000000, "three", 4, 5, 6, 7, .5, 1, 2, 3, 4, 5, 6, 7, 8.5)
PRINT count%
address& = strdup("kept by C")
PRINT TextAt(address&, ASC("b"))
free address&
