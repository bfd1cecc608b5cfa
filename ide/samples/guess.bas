' Guess the number. It shows a loop, a decision and a question.

CONST HIGHEST = 100

RANDOMIZE TIMER ' without this, every game would have the same secret
secret = INT(RND * HIGHEST) + 1
PRINT "I am thinking of a number from 1 to"; HIGHEST

DO
    INPUT "Your guess"; guess
    tries = tries + 1
    IF guess < secret THEN
        PRINT "Higher."
    ELSEIF guess > secret THEN
        PRINT "Lower."
    END IF
LOOP UNTIL guess = secret

SELECT CASE tries
    CASE 1: PRINT "First try! Did you peek?"
    CASE 2 TO 7: PRINT "Got it in"; tries; "tries. Well played."
    CASE ELSE: PRINT "Got it in"; tries; "tries. Seven are always enough."
END SELECT
