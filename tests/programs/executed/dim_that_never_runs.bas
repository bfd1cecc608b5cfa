10 REM A DIM that nothing leads to leaves its array to the first use.
20 DEFINT A:A(10)=5:PRINT A(10):END
30 DIM A(50)
