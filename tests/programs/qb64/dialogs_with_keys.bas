' Dialogs are answered by keys and clicks, and leave the screen as it was.
PRINT _MESSAGEBOX("Quit", "Save first?", "yesnocancel", "question")
PRINT _MESSAGEBOX("Quit", "Save first?", "yesnocancel", , 0)
PRINT _MESSAGEBOX("Quit", "Sure?", "okcancel")
PRINT _MESSAGEBOX("Quit", "Sure?", "yesno")
PRINT _INPUTBOX$("Name", "Who?", "Pilot")
PRINT _INPUTBOX$("Name", "Who?", "Pilot")
PRINT HEX$(_COLORCHOOSERDIALOG("Ink"))
PRINT RIGHT$(_OPENFILEDIALOG$("Open", , "*.bas"), 22)
PRINT "["; _SAVEFILEDIALOG$("Save", "dialogs_with_keys.bas"); "]"
PRINT SCREEN(12, 40)
