10 '$DIALECT: coco
20 REM Two letters tell a name, and a subscript loses its fraction.
30 SPEED=4:PRINTSP;SPIN
40 DIMBALL(3):BA(1)=1:BA(2)=2:X=1.9:PRINTBAG(X);BA(1.9);7.9AND7
50 FORI=1TOI+2:PRINTI;:NEXT:PRINT
