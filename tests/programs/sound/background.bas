' Background notes wait in a queue; foreground ones hold the program up.
PLAY "MB T120 L2 C D E"
PRINT PLAY(0)
SLEEP 1: SLEEP 1
PRINT PLAY(0) <= 1
SOUND 440, 0
PRINT PLAY(0)
PLAY "MF C"
PRINT PLAY(0)
