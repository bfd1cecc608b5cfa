PRINT "must not run"
PRNT "a slip"
FOR i = 1 TO 3
    IF i = 2 THEN
NEXT
count% = "three"
GOSUB finsh
finish:
