' Bank accounts in a random-access file: open them, post to them at random, then audit them.
TYPE Account
    number AS LONG
    holder AS STRING * 20
    balance AS DOUBLE
    postings AS LONG
    status AS STRING * 4
END TYPE

CONST ROUNDS = 600, ACCOUNTS = 5000, POSTS = 10000

DIM client AS Account, i AS INTEGER, pass AS INTEGER, slot AS INTEGER
DIM seed AS LONG, overdrawn AS LONG, check AS LONG

OPEN "LEDGER.TMP" FOR RANDOM AS #1 LEN = LEN(client)
FOR i = 1 TO ACCOUNTS
    client.number = 100000 + i
    client.holder = "Customer" + STR$(i)
    client.balance = 250
    client.status = "OK"
    PUT #1, i, client
NEXT i

seed = 29
FOR pass = 1 TO ROUNDS
    FOR i = 1 TO POSTS
        seed = (seed * 2011 + 7) MOD 1000003
        slot = seed MOD ACCOUNTS + 1
        GET #1, slot, client
        client.balance = client.balance + (seed MOD 1999 - 1000) / 4
        client.postings = client.postings + 1
        IF client.balance < 0 THEN client.status = "OVER" ELSE client.status = "OK"
        PUT #1, slot, client
    NEXT i
    FOR i = 1 TO LOF(1) \ LEN(client)
        GET #1, i, client
        IF client.status = "OVER" THEN overdrawn = overdrawn + 1
        check = check * 31 + ABS(client.balance) * 4 + client.postings
        check = (check + LEN(RTRIM$(client.holder))) MOD 1000003
    NEXT i
NEXT pass
CLOSE #1
KILL "LEDGER.TMP"

PRINT "overdrawn"; overdrawn
PRINT "check"; check
