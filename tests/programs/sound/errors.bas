ON ERROR GOTO report
tune$ = "C D": octave = 3
1 PLAY "o3 l8 c#d-e+4. p8 n0 n84 >>>>>b <c; ml mn ms t255"
2 PLAY "O=" + VARPTR$(octave) + "X" + VARPTR$(tune$)
3 PLAY "H"
4 PLAY "O7"
5 PLAY "L65"
6 PLAY "T31"
7 PLAY "N"
8 PLAY "MX"
9 PLAY "X" + VARPTR$(octave)
10 SOUND 36, 1
11 SOUND 440, -1
12 SOUND 32767, .1
END

report:
PRINT ERL; ERR
RESUME NEXT
