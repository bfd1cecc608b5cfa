COMMON counts$(), total$
PRINT counts$(1); total$
