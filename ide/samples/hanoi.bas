' The Towers of Hanoi: move the pile to the right-hand peg, one disc at a
' time, never putting a disc on a smaller one. It shows recursion.
' Press any key to hurry it along.

DEFINT A-Z
CONST DISCS = 6 ' up to 10 fit on the screen
CONST GROUND = 17

DIM SHARED pile(1 TO 3, 1 TO DISCS), height(1 TO 3), moves

CLS
LOCATE 2, 31, 0: PRINT "The Towers of Hanoi"
LOCATE GROUND, 3: PRINT STRING$(75, 223)
FOR level = 1 TO DISCS + 1
    FOR peg = 1 TO 3
        DrawDisc peg, level, 0
    NEXT peg
NEXT level
FOR size = DISCS TO 1 STEP -1
    Drop 1, size
NEXT size

MovePile DISCS, 1, 3, 2
LOCATE GROUND + 4, 1, 1

' The whole puzzle: get the smaller discs out of the way, move the largest,
' and put the smaller ones back on top of it.
SUB MovePile (count, source, target, spare)
    IF count = 0 THEN EXIT SUB
    MovePile count - 1, source, spare, target
    MoveDisc source, target
    MovePile count - 1, spare, target, source
END SUB

SUB MoveDisc (source, target)
    Pause .2
    size = pile(source, height(source))
    DrawDisc source, height(source), 0
    height(source) = height(source) - 1
    Drop target, size
    moves = moves + 1
    LOCATE GROUND + 2, 34: PRINT "Move"; moves; "of"; 2 ^ DISCS - 1
END SUB

SUB Drop (peg, size)
    height(peg) = height(peg) + 1
    pile(peg, height(peg)) = size
    DrawDisc peg, height(peg), size
END SUB

' Size 0 draws the bare peg.
SUB DrawDisc (peg, level, size)
    margin$ = SPACE$(11 - size)
    LOCATE GROUND - level, peg * 25 - 21
    IF size = 0 THEN
        PRINT margin$; CHR$(179); margin$;
    ELSE
        COLOR 9 + size MOD 6
        PRINT margin$; STRING$(2 * size + 1, 219); margin$;
        COLOR 7
    END IF
END SUB

SUB Pause (seconds!)
    STATIC hurried
    started! = TIMER
    DO UNTIL hurried OR ABS(TIMER - started!) >= seconds!
        hurried = INKEY$ <> ""
    LOOP
END SUB
