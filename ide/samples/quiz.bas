' A quiz that remembers who played, in a file in the current folder.
' It shows DATA, writing a file and reading it back.
' To add a question, add a DATA line above the last one.

CONST SCOREFILE$ = "quiz-scores.txt"
CONST PLACES = 5

LINE INPUT "Your name: "; player$
IF player$ = "" THEN player$ = "Nobody"

DO
    READ question$
    IF question$ = "" THEN EXIT DO
    READ answer$
    asked = asked + 1
    IF Ask(question$, answer$) THEN points = points + 1
LOOP

PRINT
PRINT "You got"; points; "out of"; asked
SaveScore player$, points
ShowBest

DATA "Which planet is nearest to the sun?", Mercury
DATA "How many bits make a byte?", 8
DATA "What is the capital of Canada?", Ottawa
DATA "Which metal has the symbol Fe?", Iron
DATA "How many sides has a hexagon?", 6
DATA "Which BASIC keyword closes a FOR loop?", NEXT
DATA ""

' True if the player answers rightly. Capitals and stray spaces are let off.
FUNCTION Ask (question$, answer$)
    PRINT
    PRINT question$; " ";
    LINE INPUT reply$
    correct = UCASE$(LTRIM$(RTRIM$(reply$))) = UCASE$(answer$)
    IF correct THEN
        COLOR 10: PRINT "Right!"
    ELSE
        COLOR 12: PRINT "No, it is "; answer$; "."
    END IF
    COLOR 7
    Ask = correct
END FUNCTION

' Two lines for each game, so that a name may hold any character.
SUB SaveScore (player$, points)
    OPEN SCOREFILE$ FOR APPEND AS #1
    PRINT #1, player$
    PRINT #1, points
    CLOSE #1
END SUB

SUB ShowBest
    ' The extra place takes each new score, which then climbs to its rank.
    DIM names$(1 TO PLACES + 1), scores(1 TO PLACES + 1)

    OPEN SCOREFILE$ FOR INPUT AS #1
    DO UNTIL EOF(1)
        LINE INPUT #1, names$(count + 1)
        INPUT #1, scores(count + 1)
        FOR rank = count + 1 TO 2 STEP -1
            IF scores(rank) <= scores(rank - 1) THEN EXIT FOR
            SWAP scores(rank), scores(rank - 1)
            SWAP names$(rank), names$(rank - 1)
        NEXT rank
        IF count < PLACES THEN count = count + 1
    LOOP
    CLOSE #1

    PRINT
    COLOR 14: PRINT "Hall of fame": COLOR 7
    FOR rank = 1 TO count
        PRINT USING "#  \            \ ##"; rank; names$(rank); scores(rank)
    NEXT rank
END SUB
