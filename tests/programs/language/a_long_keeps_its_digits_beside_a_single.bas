TYPE Account
    cents AS LONG
END TYPE
CONST LARGEST& = 2 ^ 31 - 1
DIM account AS Account, sums(1) AS LONG
total& = 123456789: x! = 2.5
' The sum is a SINGLE, but is not rounded to one on its way to a LONG.
PRINT total& + INT(x!)
total& = total& + INT(x!)
account.cents = (total& - x! * 2) + 1
sums(1) = total& * 2! MOD 1000
PRINT total&; account.cents; sums(1); CLNG(total& + 1!); LARGEST&
x! = total& + 1!: total& = x!
PRINT total&
