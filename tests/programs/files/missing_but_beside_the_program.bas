OPEN "KING.TMP" FOR OUTPUT AS #1: CLOSE
MKDIR "elsewhere": CHDIR "elsewhere"
OPEN "king.tmp" FOR INPUT AS #1
