' Balls that bounce off the walls of a box and off each other.
DECLARE SUB Move (b AS ANY)
DECLARE SUB Collide (a AS ANY, b AS ANY)
DECLARE FUNCTION Pick (limit)

TYPE Ball
    x AS SINGLE
    y AS SINGLE
    dx AS SINGLE
    dy AS SINGLE
    radius AS SINGLE
    hits AS INTEGER
END TYPE

CONST ROUNDS = 16000
DIM SHARED seed AS LONG, walls
count = 100
DIM balls(1 TO count) AS Ball

seed = 5
FOR i = 1 TO count
    balls(i).x = 20 + Pick(600): balls(i).y = 20 + Pick(440)
    balls(i).dx = Pick(9) / 2 - 2: balls(i).dy = Pick(9) / 2 - 2
    balls(i).radius = 3 + Pick(5)
NEXT
FOR frame = 1 TO ROUNDS
    FOR i = 1 TO count
        Move balls(i)
        FOR j = i + 1 TO count
            Collide balls(i), balls(j)
        NEXT
    NEXT
NEXT
FOR i = 1 TO count: total = total + balls(i).hits: NEXT
PRINT "Hits"; total
PRINT "Walls"; walls

SUB Collide (a AS Ball, b AS Ball)
    nx = b.x - a.x: ny = b.y - a.y
    apart = nx ^ 2 + ny ^ 2
    IF apart >= (a.radius + b.radius) ^ 2 OR apart = 0 THEN EXIT SUB
    closing = (a.dx - b.dx) * nx + (a.dy - b.dy) * ny
    IF closing > 0 THEN
        push = closing / apart
        a.dx = a.dx - push * nx: a.dy = a.dy - push * ny
        b.dx = b.dx + push * nx: b.dy = b.dy + push * ny
        a.hits = a.hits + 1
    END IF
END SUB

SUB Move (b AS Ball)
    b.x = b.x + b.dx: b.y = b.y + b.dy
    IF (b.x < b.radius AND b.dx < 0) OR (b.x > 640 - b.radius AND b.dx > 0) THEN
        b.dx = -b.dx: walls = walls + 1
    END IF
    IF (b.y < b.radius AND b.dy < 0) OR (b.y > 480 - b.radius AND b.dy > 0) THEN
        b.dy = -b.dy: walls = walls + 1
    END IF
END SUB

FUNCTION Pick (limit)
    seed = (seed * 1103 + 12345) MOD 1048573
    Pick = seed MOD limit
END FUNCTION
