' A function among the values may use a format of its own.
PRINT USING "<##> <##> end"; Noisy(1); Noisy(2)
PRINT "Sum"; TAB(8); USING "$$#,###.##-"; -1234.5;
PRINT USING " & is ###%"; "rate"; 7&; "cut"; 12#

FUNCTION Noisy (n)
    PRINT USING "(#.#)"; n;
    Noisy = n * 10
END FUNCTION
