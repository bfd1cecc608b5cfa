' Three ways to sort, raced on the same numbers.
' It shows arrays as parameters, and a SUB that calls itself.

DEFLNG A-Z
CONST SIZE = 20000

DIM original(1 TO SIZE), values(1 TO SIZE)
FOR n = 1 TO SIZE
    original(n) = INT(RND * 1000000)
NEXT n

PRINT "Sorting"; SIZE; "numbers"
FOR method = 1 TO 3
    FOR n = 1 TO SIZE
        values(n) = original(n)
    NEXT n

    started# = TIMER
    SELECT CASE method
        CASE 1: title$ = "Insertion sort": InsertionSort values(), 1
        CASE 2: title$ = "Shell sort": ShellSort values()
        CASE 3: title$ = "Quicksort": QuickSort values(), 1, SIZE
    END SELECT
    PRINT USING "\              \ ##.### s  "; title$; TIMER - started#;
    IF InOrder(values()) THEN PRINT "in order" ELSE PRINT "NOT in order"
NEXT method

' Slides each value back until it follows one that is no larger, as you
' would sort a hand of cards. With a gap of 1, that sorts the array.
SUB InsertionSort (a(), gap)
    FOR n = LBOUND(a) + gap TO UBOUND(a)
        value = a(n)
        FOR place = n TO LBOUND(a) + gap STEP -gap
            IF a(place - gap) <= value THEN EXIT FOR
            a(place) = a(place - gap)
        NEXT place
        a(place) = value
    NEXT n
END SUB

' Long slides first, so that little is left for the short ones to do.
SUB ShellSort (a())
    gap = UBOUND(a) - LBOUND(a) + 1
    DO
        gap = gap \ 3 + 1
        InsertionSort a(), gap
    LOOP UNTIL gap = 1
END SUB

' Moves small values to the left of a pivot and large ones to its right,
' then sorts each side in the same way.
SUB QuickSort (a(), first, last)
    IF first >= last THEN EXIT SUB
    pivot = a((first + last) \ 2)
    low = first
    high = last
    DO WHILE low <= high
        DO WHILE a(low) < pivot: low = low + 1: LOOP
        DO WHILE a(high) > pivot: high = high - 1: LOOP
        IF low <= high THEN
            SWAP a(low), a(high)
            low = low + 1
            high = high - 1
        END IF
    LOOP
    QuickSort a(), first, high
    QuickSort a(), low, last
END SUB

FUNCTION InOrder (a())
    FOR n = LBOUND(a) + 1 TO UBOUND(a)
        IF a(n - 1) > a(n) THEN EXIT FUNCTION
    NEXT n
    InOrder = -1
END FUNCTION
