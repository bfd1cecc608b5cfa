' With no display a line of input answers a question, and a message takes none.
_MESSAGEBOX "Note", "Nobody reads this"
PRINT _MESSAGEBOX("Quit", "Sure?", "yesno")
PRINT _INPUTBOX$("Name", "Who?", "Pilot"); " "; _INPUTBOX$("Name", "Who?", "Pilot")
PRINT _MESSAGEBOX("Quit", "Delete everything?", "yesno"); "["; _INPUTBOX$; "]"
