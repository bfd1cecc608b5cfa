' In a 16-colour mode each row of an image is four planes, as DATA has them.
DIM image%(3)
FOR i = 0 TO 3: READ image%(i): NEXT
DATA 4, 1, &H4090, &H1020
SCREEN 9
PUT (10, 100), image%, PSET
PRINT POINT(10, 100); POINT(11, 100); POINT(12, 100); POINT(13, 100)
