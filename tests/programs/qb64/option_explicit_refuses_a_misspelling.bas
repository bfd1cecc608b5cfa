DIM total, totals(2)
totl = 1
tally(1) = 2
OPTION _EXPLICIT
