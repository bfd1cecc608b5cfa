' RUN closes files, and starts variables, DATA and RND over.
DATA 1, 2
10 READ item
turns = turns + 1
OPEN "TURNS.TMP" FOR APPEND AS #1
PRINT #1, "x";
PRINT item; turns; RND; LOF(1)
IF LOF(1) = 1 THEN RUN
IF LOF(1) = 2 THEN RUN 10
