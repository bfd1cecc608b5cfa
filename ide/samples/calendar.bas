' Prints this month's calendar, with today picked out.
' It shows FUNCTIONs, cutting up a string, and lining up columns.

DEFINT A-Z

today$ = DATE$ ' mm-dd-yyyy
month = VAL(LEFT$(today$, 2))
today = VAL(MID$(today$, 4, 2))
year = VAL(RIGHT$(today$, 4))

COLOR 14
PRINT " "; MonthName$(month); year
COLOR 11
PRINT " Mo Tu We Th Fr Sa Su"

column = FirstWeekday(year, month)
PRINT SPACE$(3 * column);
FOR day = 1 TO DaysIn(year, month)
    COLOR 7, 0
    PRINT " ";
    IF day = today THEN COLOR 0, 7
    PRINT USING "##"; day;
    COLOR 7, 0
    column = (column + 1) MOD 7
    IF column = 0 THEN PRINT
NEXT day
IF column > 0 THEN PRINT

DATA January, February, March, April, May, June, July
DATA August, September, October, November, December

FUNCTION MonthName$ (month)
    RESTORE
    FOR n = 1 TO month
        READ title$
    NEXT n
    MonthName$ = title$
END FUNCTION

FUNCTION IsLeap (year)
    IsLeap = year MOD 4 = 0 AND (year MOD 100 <> 0 OR year MOD 400 = 0)
END FUNCTION

FUNCTION DaysIn (year, month)
    SELECT CASE month
        CASE 2: IF IsLeap(year) THEN DaysIn = 29 ELSE DaysIn = 28
        CASE 4, 6, 9, 11: DaysIn = 30
        CASE ELSE: DaysIn = 31
    END SELECT
END FUNCTION

' The weekday on which a month starts: 0 is Monday and 6 is Sunday.
' The year 1 began on a Monday. A year moves that on by one day, and a
' leap year by two.
FUNCTION FirstWeekday (year, month)
    past = year - 1
    days = past + past \ 4 - past \ 100 + past \ 400
    FOR earlier = 1 TO month - 1
        days = days + DaysIn(year, earlier)
    NEXT earlier
    FirstWeekday = days MOD 7
END FUNCTION
