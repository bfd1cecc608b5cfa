' With CALL or without, by reference or by a copy, and at the start of a line before a colon.
DECLARE SUB NeverDefined ()
x = 1: y = 1
Bump (x), y: PRINT x; y
CALL Bump(x, (y)): PRINT x; y
Bump(x, y): PRINT x; y
Hello: Hello
GOSUB Shout
Keep x: PRINT x
END
Shout: PRINT "label": RETURN
SUB Bump (a, b): a = a + 1: b = b + 1: END SUB
SUB Hello: PRINT "hello": END SUB
SUB Shout: PRINT "wrong": END SUB
SUB Keep (BYVAL a): a = 0: END SUB
