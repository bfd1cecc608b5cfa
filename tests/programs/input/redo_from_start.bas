' No variable changes until a whole line suits them all.
INPUT "Name and age"; who$, age%
PRINT "["; who$; "]"; age%
INPUT "", blank
LINE INPUT "Rest: "; rest$
PRINT blank; rest$; EOF(0)
