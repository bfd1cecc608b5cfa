$CONSOLE:ONLY
TYPE Person
    fullName AS STRING
    age AS LONG
END TYPE
DIM people(1) AS Person
FOR i = 0 TO 1: people(i) = MakePerson("P" + CHR$(65 + i), i): NEXT
PRINT people(0).fullName; people(0).age; people(1).fullName; people(1).age
PRINT MakePerson("Ada", 36).fullName; GetOlder(GetOlder(people(1))).age; CountDown(3).fullName
DO WHILE MakePerson("", n).age < 3: n = n + 1: LOOP
PRINT n; Half(5); "["; Pad("a"); "]"
FOR i = 1 TO 0 STEP -1: PRINT MakePerson("", i).age;: NEXT: PRINT
SYSTEM

' An age of 0 is left unassigned, so a result must start empty.
FUNCTION MakePerson (text AS STRING, age AS LONG) AS Person
    MakePerson.fullName = text
    IF age THEN MakePerson.age = age
END FUNCTION

FUNCTION GetOlder (who AS Person) AS Person
    GetOlder = who
    GetOlder.age = who.age + 1
END FUNCTION

FUNCTION CountDown (n AS LONG) AS Person
    IF n THEN CountDown.fullName = STR$(n) + CountDown(n - 1).fullName
END FUNCTION

FUNCTION Half (n AS LONG) AS DOUBLE
    Half = n / 2
END FUNCTION

FUNCTION Pad (text AS STRING) AS STRING * 3
    Pad = text
END FUNCTION
