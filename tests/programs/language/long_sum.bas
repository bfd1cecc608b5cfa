' A sum too long to be one tree still adds from left to right.
x = 1
PRINT 0 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 _
    - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 _
    - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 _
    - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 _
    - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 _
    - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 - x + 2 _
    - x
