10 REM A small game with no clock of its own takes at least 35 ms for a frame. The frames are
20 REM counted for ten minutes of the virtual clock.
30 TIME$="00:00":X=40
40 LOCATE 5,X:PRINT "";:K$=INKEY$:IF K$="a" THEN X=X-1
50 N=N+1:IF TIMER<600 THEN 40
60 PRINT N>6000 AND N<18000
