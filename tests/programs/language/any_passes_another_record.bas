' AS ANY lets a record stand for one with the same beginning.
DECLARE SUB Show (item AS ANY)
TYPE Small
    n AS INTEGER
END TYPE
TYPE Large
    n AS INTEGER
    more AS LONG
END TYPE
DIM big AS Large
big.n = 7
Show big
PRINT big.n
SUB Show (item AS Small)
    PRINT item.n
    item.n = 8
END SUB
