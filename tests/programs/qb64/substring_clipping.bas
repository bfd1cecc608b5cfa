$CONSOLE:ONLY
ON ERROR GOTO report
a$ = "abcdef"
FOR p = -1 TO 1
    PRINT MID$(a$, p, 3); "|"; MID$(a$, p); "|"; MID$(a$, p, 1); "|"; LEFT$(a$, p); "|"; RIGHT$(a$, p); "|";
    PRINT SPACE$(p); STRING$(p, "x"); STRING$(p, 321); INSTR(p, a$, "c")
NEXT
FOR p = -1 TO 8 STEP 3
    b$ = a$: MID$(b$, p) = "WXYZ"
    c$ = a$: MID$(c$, p, 3) = "WXYZ"
    d$ = a$: MID$(d$, p, 1) = "!"
    PRINT b$; " "; c$; " "; d$
NEXT
DIM f AS STRING * 3, list$(1)
f = "xyz": list$(1) = "pq"
FOR p = 0 TO 3
    ASC(list$(1), p) = 64 + p
    ASC(f, p) = 48 + p
    code = ASC(list$(1), p)
NEXT
PRINT f; list$(1); "a""b"
SYSTEM
report:
PRINT "error"; ERR; p
RESUME NEXT
