' A binary search tree in an array of records, with a list of free nodes.
TYPE Node
    value AS LONG
    lower AS INTEGER
    higher AS INTEGER
END TYPE

DECLARE SUB Toggle (root AS INTEGER, value AS LONG)
DECLARE SUB Unlink (root AS INTEGER)
DECLARE SUB Walk (root AS INTEGER, depth AS INTEGER)

CONST ROUNDS = 300, CAPACITY = 4000

DIM SHARED pool(1 TO CAPACITY) AS Node, spare AS INTEGER, check AS LONG, deepest AS INTEGER
DIM top AS INTEGER, i AS INTEGER, pass AS INTEGER, seed AS LONG

FOR i = 1 TO CAPACITY
    pool(i).lower = spare
    spare = i
NEXT i

seed = 31
FOR pass = 1 TO ROUNDS
    FOR i = 1 TO 5000
        seed = (seed * 2011 + 7) MOD 1000003
        Toggle top, seed MOD CAPACITY
    NEXT i
    Walk top, 1
NEXT pass
PRINT "deepest"; deepest
PRINT "check"; check
END

' Adds the value if the tree lacks it, and removes it if not.
SUB Toggle (root AS INTEGER, value AS LONG)
    IF root = 0 THEN
        root = spare
        spare = pool(root).lower
        pool(root).value = value
        pool(root).lower = 0
        pool(root).higher = 0
    ELSEIF value < pool(root).value THEN
        Toggle pool(root).lower, value
    ELSEIF value > pool(root).value THEN
        Toggle pool(root).higher, value
    ELSE
        Unlink root
    END IF
END SUB

SUB Unlink (root AS INTEGER)
    DIM old AS INTEGER, heir AS INTEGER
    old = root
    IF pool(old).lower <> 0 AND pool(old).higher <> 0 THEN
        heir = pool(old).higher
        DO WHILE pool(heir).lower <> 0
            heir = pool(heir).lower
        LOOP
        pool(old).value = pool(heir).value
        Toggle pool(old).higher, pool(old).value
    ELSE
        IF pool(old).lower = 0 THEN root = pool(old).higher ELSE root = pool(old).lower
        pool(old).lower = spare
        spare = old
    END IF
END SUB

SUB Walk (root AS INTEGER, depth AS INTEGER)
    IF root = 0 THEN EXIT SUB
    IF depth > deepest THEN deepest = depth
    Walk pool(root).lower, depth + 1
    check = (check * 31 + pool(root).value + depth) MOD 1000003
    Walk pool(root).higher, depth + 1
END SUB
