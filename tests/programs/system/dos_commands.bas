' SHELL knows the DOS commands that programs lean on, and sees what files have pending.
MKDIR "Work"
SHELL "CD WORK"
OPEN "one.txt" FOR OUTPUT AS #1: PRINT #1, "first"
SHELL "cat one.txt | wc -l"
CLOSE
SHELL "COPY ONE.TXT two.txt"
SHELL "copy one.txt+two.txt both.doc > nul"
SHELL "REN *.TXT *.bak"
SHELL "TYPE BOTH.DOC"
SHELL "type gone.txt"
SHELL "DIR *.* /B /ON > ..\list.tmp"
SHELL "cd.."
OPEN "LIST.TMP" FOR INPUT AS #1
DO UNTIL EOF(1): LINE INPUT #1, entry$: PRINT entry$: LOOP
CLOSE
SHELL "dir work\both.doc > list.tmp"
OPEN "LIST.TMP" FOR INPUT AS #1
FOR i = 1 TO 6: LINE INPUT #1, entry$: NEXT
PRINT LEFT$(entry$, 22)
