' Separators may be missing, doubled or leading, and USING may come in the middle.
n = 5
PRINT "N="n"of"TAB(12)CHR$(65)
PRINT ; n; , n,, "end"
PRINT "Sum"; TAB(9) USING "##.#"; n, n / 2
? "a" SPC(2)
? "b"
WRITE
WRITE n; "x"
