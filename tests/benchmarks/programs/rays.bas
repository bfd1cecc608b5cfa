' Traces rays among mirrored balls, and adds up the brightness of the picture.
DECLARE FUNCTION Dot (a AS ANY, b AS ANY)
DECLARE FUNCTION Trace (start AS ANY, way AS ANY, depth)
DECLARE SUB Along (result AS ANY, start AS ANY, way AS ANY, far)
DECLARE SUB Normalise (v AS ANY)

TYPE Vector
    x AS SINGLE
    y AS SINGLE
    z AS SINGLE
END TYPE
TYPE Sphere
    centre AS Vector
    radius AS SINGLE
END TYPE

CONST WIDE = 1600, HIGH = 1200
DIM SHARED balls(1 TO 12) AS Sphere, light AS Vector
DIM eye AS Vector, ray AS Vector

FOR i = 1 TO 12
    balls(i).centre.x = (i MOD 4) * 3 - 4.5: balls(i).centre.y = ((i - 1) \ 4) * 3 - 3
    balls(i).centre.z = 10 + i MOD 3: balls(i).radius = 1.25
NEXT
light.x = 1: light.y = 2: light.z = -2: Normalise light
FOR row = 0 TO HIGH - 1
    FOR col = 0 TO WIDE - 1
        ray.x = col - WIDE / 2: ray.y = HIGH / 2 - row: ray.z = WIDE * .75
        Normalise ray
        total& = total& + CLNG(INT(Trace(eye, ray, 4) * 63))
    NEXT
NEXT
PRINT "Brightness"; total&

SUB Along (result AS Vector, start AS Vector, way AS Vector, far)
    result.x = start.x + way.x * far
    result.y = start.y + way.y * far
    result.z = start.z + way.z * far
END SUB

FUNCTION Dot (a AS Vector, b AS Vector)
    Dot = a.x * b.x + a.y * b.y + a.z * b.z
END FUNCTION

SUB Normalise (v AS Vector)
    size = SQR(Dot(v, v))
    v.x = v.x / size: v.y = v.y / size: v.z = v.z / size
END SUB

FUNCTION Trace (start AS Vector, way AS Vector, depth)
    DIM offset AS Vector, spot AS Vector, normal AS Vector, onward AS Vector
    nearest = 1E+30
    FOR i = 1 TO 12
        Along offset, balls(i).centre, start, -1
        b = Dot(offset, way)
        square = b * b - Dot(offset, offset) + balls(i).radius ^ 2
        IF square > 0 THEN
            far = b - SQR(square)
            IF far > .001 AND far < nearest THEN nearest = far: hit = i
        END IF
    NEXT
    IF hit = 0 THEN Trace = .25 + way.y / 4: EXIT FUNCTION
    Along spot, start, way, nearest
    Along normal, spot, balls(hit).centre, -1
    Normalise normal
    shade = Dot(normal, light): IF shade < 0 THEN shade = 0
    IF depth > 1 THEN
        Along onward, way, normal, -2 * Dot(way, normal)
        shade = (shade + Trace(spot, onward, depth - 1)) / 2
    END IF
    Trace = shade
END FUNCTION
