' Reads a CSV file of sales and prints a total and a bar for each product.
' It shows how to split a line, an array that grows, and PRINT USING.
'
' Name your own file as the program's argument. Its first line must have
' the headings product, quantity and price, in any order. With no
' argument, a small file is made, used and deleted.

CONST DEMO$ = "report-demo.tmp"
CONST QUOTE$ = """"
CONST ROW$ = "\                  \ #####  #,###,###.##  "
CONST LONGESTBAR = 30

TYPE Total
    sold AS DOUBLE
    takings AS DOUBLE
END TYPE

REDIM SHARED titles$(0), totals(0) AS Total ' element 0 is for all products
REDIM SHARED cells$(0) ' of the row that was read last, from 1
DIM SHARED rowsRead AS LONG

IF COMMAND$ = "" THEN
    WriteDemo
    ReadSales DEMO$
    KILL DEMO$
ELSE
    ReadSales COMMAND$
END IF
PrintReport

SUB WriteDemo
    OPEN DEMO$ FOR OUTPUT AS #1
    PRINT #1, "product,quantity,price"
    WRITE #1, "Rye loaf", 120, 3.4#
    WRITE #1, "Bun, cinnamon", 310, 1.95#
    WRITE #1, "Apple pie", 42, 12.5#
    WRITE #1, "Rye loaf", 95, 3.4#
    WRITE #1, "Wedding cake", 1, 260
    WRITE #1, "Bun, cinnamon", 188, 1.75#
    CLOSE #1
END SUB

SUB ReadSales (file$)
    OPEN file$ FOR INPUT AS #1
    IF NOT ReadRow THEN Refuse "the file is empty"
    product = ColumnOf("product")
    quantity = ColumnOf("quantity")
    price = ColumnOf("price")
    columns = UBOUND(cells$)
    DO WHILE ReadRow
        IF UBOUND(cells$) <> columns THEN Refuse "each heading needs one cell"
        n = PlaceOf(cells$(product))
        AddSale totals(n), NumberIn#(quantity), NumberIn#(price)
        AddSale totals(0), NumberIn#(quantity), NumberIn#(price)
    LOOP
    CLOSE #1
END SUB

' Fills cells$() from the next row that is not blank. False at the end.
' INPUT # would not notice a missing cell, or two quotes that stand for one.
FUNCTION ReadRow
    DO
        IF EOF(1) THEN EXIT FUNCTION
        LINE INPUT #1, text$
        rowsRead = rowsRead + 1
    LOOP WHILE LTRIM$(text$) = ""

    REDIM cells$(0)
    FOR at& = 1 TO LEN(text$) + 1
        letter$ = MID$(text$, at&, 1)
        IF letter$ = QUOTE$ THEN
            isQuoted = NOT isQuoted
            IF isQuoted AND previous$ = QUOTE$ THEN cell$ = cell$ + QUOTE$
        ELSEIF letter$ = "" OR (letter$ = "," AND NOT isQuoted) THEN
            REDIM PRESERVE cells$(UBOUND(cells$) + 1)
            cells$(UBOUND(cells$)) = LTRIM$(RTRIM$(cell$))
            cell$ = ""
        ELSE
            cell$ = cell$ + letter$
        END IF
        previous$ = letter$
    NEXT at&
    IF isQuoted THEN Refuse "a quote is not closed on its line"
    ReadRow = -1
END FUNCTION

FUNCTION ColumnOf (heading$)
    FOR column = 1 TO UBOUND(cells$)
        IF LCASE$(cells$(column)) = heading$ THEN EXIT FOR
    NEXT column
    IF column > UBOUND(cells$) THEN Refuse "no cell between commas says " + heading$
    ColumnOf = column
END FUNCTION

' VAL alone would take "n/a" for 0, and "1,250" for 1.
FUNCTION NumberIn# (column)
    cell$ = cells$(column)
    isPlain = cell$ <> ""
    FOR at = 1 TO LEN(cell$)
        IF INSTR("-.0123456789", MID$(cell$, at, 1)) = 0 THEN isPlain = 0
    NEXT at
    IF NOT isPlain THEN Refuse QUOTE$ + cell$ + QUOTE$ + " is not a plain number"
    NumberIn# = VAL(cell$)
END FUNCTION

SUB Refuse (why$)
    PRINT "Line"; STR$(rowsRead); ": "; why$
    END 1
END SUB

' Where a product is in the arrays. A new one is added at the end.
FUNCTION PlaceOf (title$)
    FOR n = 1 TO UBOUND(titles$)
        IF titles$(n) = title$ THEN EXIT FOR
    NEXT n
    IF n > UBOUND(titles$) THEN
        REDIM PRESERVE titles$(n), totals(n) AS Total
        titles$(n) = title$
    END IF
    PlaceOf = n
END FUNCTION

SUB AddSale (sum AS Total, quantity#, price#)
    sum.sold = sum.sold + quantity#
    sum.takings = sum.takings + quantity# * price#
END SUB

SUB PrintReport
    PRINT "Product"; TAB(23); "Sold"; TAB(34); "Takings"
    PRINT STRING$(40, "-")
    FOR n = 1 TO UBOUND(titles$)
        PRINT USING ROW$; titles$(n); totals(n).sold; totals(n).takings;
        IF totals(n).takings > 0 AND totals(0).takings > 0 THEN
            share = totals(n).takings / totals(0).takings
            PRINT STRING$(share * LONGESTBAR, "#");
        END IF
        PRINT
    NEXT n
    PRINT STRING$(40, "-")
    PRINT USING ROW$; "Total"; totals(0).sold; totals(0).takings
END SUB
