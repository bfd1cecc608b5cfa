' Text that the code page lacks stays UTF-8, and LEN counts its bytes.
READ word$
PRINT "жук"; LEN("жук"); word$
DATA 日本
