' Welcome to qbide. Press F5 to run this program.
' Put the cursor on a keyword and press F1 to learn what it does.

CLS
COLOR 14
INPUT "What is your name"; player$
IF player$ = "" THEN player$ = "stranger"
PRINT

' One greeting in each of the bright colours.
FOR shade = 9 TO 15
    COLOR shade
    PRINT Bar$(2 * (shade - 8)); " Hello, "; player$; "!"
NEXT shade

COLOR 7
PRINT
PRINT "Change something and run it again, or see File > Samples."

' A row of solid blocks.
FUNCTION Bar$ (length)
    Bar$ = STRING$(length, 219)
END FUNCTION
