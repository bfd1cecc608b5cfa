10 REM Most operands are checked when read, and some when the call is complete.
20 ON ERROR GOTO 900
30 A=SQR("a"
40 A=INSTR(0,"a"
50 A$=LEFT$("a",-1
60 A$=LEFT$("a","b"
70 A=POINT(1,1
80 LOCATE 99,"a"
90 COLOR "a",
100 POKE 65536,"a"
110 RANDOMIZE "a"
120 KEY 0,
130 ON KEY(0) GOSUB 900
140 ON COM(3) GOSUB 900
150 LOCATE 1,1,1,,7
160 CLEAR -1
890 END
900 PRINT "error";ERR;"in";ERL:RESUME NEXT
