' Shortest routes between towns: Dijkstra's algorithm, with a binary heap of records.
TYPE Road
    target AS INTEGER
    miles AS INTEGER
    link AS INTEGER
END TYPE

TYPE Visit
    town AS INTEGER
    miles AS LONG
END TYPE

DECLARE SUB Push (town AS INTEGER, miles AS LONG)
DECLARE SUB Pop (nearest AS Visit)
DECLARE SUB Explore (start AS INTEGER, best() AS LONG)

CONST ROUNDS = 500, TOWNS = 2000, ROADS = 10000, FAR = 999999

DIM SHARED network(1 TO ROADS) AS Road, firstRoad(1 TO TOWNS) AS INTEGER
DIM SHARED heap(1 TO ROADS) AS Visit, size AS INTEGER
DIM best(1 TO TOWNS) AS LONG, seed AS LONG, check AS LONG
DIM i AS INTEGER, town AS INTEGER, start AS INTEGER

seed = 23
FOR i = 1 TO ROADS
    seed = (seed * 2011 + 7) MOD 1000003
    town = i MOD TOWNS + 1
    network(i).target = seed MOD TOWNS + 1
    network(i).miles = seed MOD 97 + 1
    network(i).link = firstRoad(town)
    firstRoad(town) = i
NEXT i

FOR start = 1 TO ROUNDS
    Explore start, best()
    FOR i = 1 TO TOWNS
        check = (check * 31 + best(i)) MOD 1000003
    NEXT i
NEXT start
PRINT "check"; check
END

SUB Explore (start AS INTEGER, best() AS LONG)
    DIM here AS Visit, i AS INTEGER, r AS INTEGER, miles AS LONG
    FOR i = LBOUND(best) TO UBOUND(best)
        best(i) = FAR
    NEXT i
    best(start) = 0
    Push start, 0
    WHILE size > 0
        Pop here
        IF here.miles = best(here.town) THEN
            r = firstRoad(here.town)
            WHILE r <> 0
                miles = here.miles + network(r).miles
                IF miles < best(network(r).target) THEN
                    best(network(r).target) = miles
                    Push network(r).target, miles
                END IF
                r = network(r).link
            WEND
        END IF
    WEND
END SUB

SUB Pop (nearest AS Visit)
    DIM parent AS INTEGER, child AS INTEGER
    nearest = heap(1)
    heap(1) = heap(size)
    size = size - 1
    parent = 1
    DO WHILE parent * 2 <= size
        child = parent * 2
        IF child < size THEN
            IF heap(child + 1).miles < heap(child).miles THEN child = child + 1
        END IF
        IF heap(parent).miles <= heap(child).miles THEN EXIT DO
        SWAP heap(parent), heap(child)
        parent = child
    LOOP
END SUB

SUB Push (town AS INTEGER, miles AS LONG)
    DIM i AS INTEGER
    size = size + 1
    heap(size).town = town
    heap(size).miles = miles
    i = size
    DO WHILE i > 1
        IF heap(i \ 2).miles <= heap(i).miles THEN EXIT DO
        SWAP heap(i \ 2), heap(i)
        i = i \ 2
    LOOP
END SUB
