TYPE Client
    before AS INTEGER
    status AS STRING * 15
    mark AS STRING * 1
    after AS INTEGER
END TYPE
DIM c AS Client
c.before = 1: c.after = 2
FOR i = 1 TO 4
    SELECT CASE i
        CASE 1: c.status = "a text that is too long": c.mark = "xyz"
        CASE 2: c.status = "OK": c.mark = ""
        CASE 3: c.status = "": c.mark = "~"
        CASE 4: c.status = "fifteen letters"
    END SELECT
    PRINT c.before; "["; c.status; "]["; c.mark; "]"; c.after
NEXT
