' A record that another program changes is seen after a wait, and is not put back as it was.
DIM cell AS STRING * 2
OPEN "SCORES.TMP" FOR RANDOM AS #1 LEN = 2
cell = "aa": PUT #1, 1, cell: PUT #1, 2, cell: PUT #1, 3, cell
SHELL "timeout 60 sh -c 'until [ -e GO ]; do sleep .01; done; printf bb | dd of=SCORES.TMP bs=2 seek=1 conv=notrunc; mkdir DONE' >/dev/null 2>&1 &"
GET #1, 1, cell: GET #1, 2, cell: PRINT cell
cell = "cc": PUT #1, 3, cell: PUT #1, 1, cell
MKDIR "GO"
ON ERROR GOTO again: RMDIR "DONE": ON ERROR GOTO 0
SLEEP .01
FOR i = 1 TO 3: GET #1, i, cell: PRINT cell; : NEXT
END
again: RESUME
