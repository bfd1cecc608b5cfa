' Records lie as QuickBASIC laid them: packed, and a varying string after its length.
TYPE Part
    code AS STRING * 3
    count AS INTEGER
    weight AS SINGLE
END TYPE
DIM item AS Part
OPEN "PARTS.TMP" FOR RANDOM AS #1 LEN = 10
item.code = "ab": item.count = 258: item.weight = 1
PUT #1, 1, item
note$ = "hey": PUT #1, 3, note$
note$ = "": GET #1, 3, note$: GET #1, 1, item
PRINT note$; item.count; LOC(1); LOF(1)
CLOSE
OPEN "PARTS.TMP" FOR BINARY AS #1
FOR i = 1 TO 25: PRINT HEX$(ASC(INPUT$(1, 1))); " ";: NEXT
PRINT
