' Updates all over a large file all reach the disk.
CONST RECORDS = 20011
OPEN "MANY.TMP" FOR RANDOM AS #1 LEN = 8
FOR i& = 1 TO RECORDS: value# = i&: PUT #1, , value#: NEXT
FOR i& = 1 TO RECORDS
    at& = i& * 7919 MOD RECORDS + 1
    GET #1, at&, value#: value# = value# * 2: PUT #1, at&, value#
NEXT
CLOSE
OPEN "MANY.TMP" FOR BINARY AS #1
FOR i& = 1 TO RECORDS
    GET #1, , value#
    IF value# <> 2 * i& THEN wrong = wrong + 1
NEXT
PRINT wrong; LOF(1)
