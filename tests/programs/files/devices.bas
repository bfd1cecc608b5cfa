' The screen, the keyboard, the printer and NUL open as files.
OPEN "SCRN:" FOR OUTPUT AS #1
OPEN "KYBD:" FOR INPUT AS #2
OPEN "lpt1:" FOR OUTPUT AS #3
OPEN "NUL" FOR OUTPUT AS #4
PRINT FREEFILE; FILEATTR(2, 1); FILEATTR(3, 1)
DO UNTIL EOF(2)
    INPUT #2, word$
    PRINT #1, word$; "|";: PRINT #3, word$;: PRINT #4, word$
LOOP
PRINT LPOS(0)
WIDTH #1, 5: PRINT #1, "narrow"
LPRINT TAB(14); USING "#.#"; 2
WIDTH LPRINT 4: LPRINT "wrapped"
CLOSE
OPEN "LPT1.TXT" FOR INPUT AS #1
DO UNTIL EOF(1): LINE INPUT #1, text$: PRINT text$: LOOP
