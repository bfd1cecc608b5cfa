$CONSOLE:ONLY
$LET LEVEL = 12
$IF WIN THEN
    this line is never checked (
$ELSEIF LINUX AND 64BIT THEN
    PRINT "linux"
    $IF LEVEL > 9 THEN
        PRINT "numbers compare as numbers"
    $ELSE
        $ERROR not reached
    $END IF
$ELSE
    PRINT "other"
$END IF
$IF VERSION >= 3.14 AND GUARD = UNDEFINED THEN
    $LET GUARD = "on"
$END IF
TYPE Pair
    first AS LONG
    $IF GUARD = ON THEN
        second AS LONG
    $END IF
END TYPE
DIM __pair AS Pair
PRINT LEN(__pair)
SELECT CASE 1
    $CHECKING:OFF
    CASE 1: PRINT "one"
END SELECT
SYSTEM
