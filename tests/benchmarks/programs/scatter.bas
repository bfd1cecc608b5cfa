' Monte Carlo: particles bounce about in a slab until they leave it or are absorbed.
' The shares are given to the nearest per cent, so the last bit of SIN or LOG does not show.
rounds = 900000
thickness = 4
pi = 3.141593

FOR particle = 1 TO rounds
    x = 0: y = 0: angle = 0
    DO
        flight = -LOG(1 - RND)
        x = x + flight * COS(angle)
        y = y + flight * SIN(angle)
        IF x < 0 THEN reflected = reflected + 1: EXIT DO
        IF x > thickness THEN passed = passed + 1: EXIT DO
        IF RND < .05 THEN
            absorbed = absorbed + 1
            IF SQR(x ^ 2 + y ^ 2) < 2 THEN near = near + 1
            EXIT DO
        END IF
        angle = 2 * pi * RND
    LOOP
NEXT particle

PRINT "reflected"; INT(100 * reflected / rounds + .5)
PRINT "passed"; INT(100 * passed / rounds + .5)
PRINT "absorbed"; INT(100 * absorbed / rounds + .5)
PRINT "near"; INT(100 * near / rounds + .5)
