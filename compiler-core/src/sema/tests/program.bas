' A little of everything, for tests to cut short and to scramble. '$DYNAMIC
DEFINT I-K
DECLARE SUB Move (p AS ANY, BYVAL n%, list$())
CONST SIZE = 2 ^ 3 - &H1, TITLE$ = "é" + "x"""
TYPE Point2
    x AS LONG
    tag AS STRING * SIZE
END TYPE
COMMON SHARED /block/ total#, grid()
DIM SHARED hero AS Point2, crowd(1 TO SIZE) AS Point2
REDIM PRESERVE words$(3), grid(2, -1 TO 1)
DEF FN twice (n) = n * 2
DEF FNlong$
    FNlong$ = STRING$(3, 45): EXIT DEF
END DEF
10 ON ERROR GOTO trap: ON TIMER(1) GOSUB tick: TIMER ON
FOR i = 1 TO SIZE STEP 2: FOR j = 0 TO 1: crowd(i).x = -i MOD 3 \ 1.5E0: NEXT j, i
IF NOT i >= 1 AND j THEN 10 ELSE IF j THEN SWAP i, j ELSE GOSUB tick
SELECT CASE MID$(TITLE, 1, LEN(hero))
CASE "a" TO "m", IS > "x": Move hero, (i), words$()
CASE ELSE
    DO WHILE i: i = i - 1: EXIT DO: LOOP
END SELECT
OPEN "f" FOR RANDOM AS #1 LEN = 8: FIELD 1, 4 AS a$: LSET a$ = MKL$(1): PUT #1, , hero
PRINT #1, TAB(3); USING "##"; FNtwice(1), UBOUND(grid, 2); FNlong$; Half&(4)
LINE INPUT ; "?"; b$: READ k, words$(1): RESTORE 20: WRITE k, b$, crowd(1).x
LINE -STEP(1, 2), , BF: GET (0, 0)-(1, 1), grid(0, 0): CALL ABSOLUTE(BYVAL i, VARPTR(k))
ON k GOTO 10, , 20
20 DATA 1, "a:b": ERASE words$: CHAIN "next"
tick: WHILE INKEY$ = "": WEND: RETURN
trap: IF ERR = 5 THEN
    RESUME NEXT
ELSEIF ERL THEN
    RUN 10
END IF
SUB Move (p AS Point2, BYVAL n%, list$()) STATIC
    SHARED k
    MID$(p.tag, n%) = list$(k) + _
        STR$(total#)
END SUB
FUNCTION Half& (n)
    STATIC calls%
    DIM own(3)
    calls% = calls% + own(n): own(0) = 1: Half& = n / 2
END FUNCTION
