' Numbers come in any order and size, alone or with a label, and ERL gives the last whole one.
0 ON ERROR GOTO 100000
90 GO TO 2.5
20
   PRINT "twenty"
   ON 2 GOTO 90, , 90
   GOSUB 0070
   PRINT "wrong"
2.5 both: PRINT "fraction": GOTO 20
70 RETURN 80
80 ERROR 5
END
100000 PRINT ERL: RESUME NEXT
