' A suffix, parentheses or a colon makes a name another thing; a keyword may be part of one.
a = 1: a$ = "x": a% = 2
DIM p(5): p = 2: p(p) = 7
total = 1: fork = 2: ending = 3
key$ = "k": name$ = "n": data$ = "d"
PRINT a; a$; a%; p(2); total + fork + ending; key$; name$; data$
score: score = score + 1
IF score < 3 THEN GOTO score
new: save = 1: cont = 2
PRINT score; save + cont
TYPE Creature
    x AS INTEGER
END TYPE
DIM hero AS Creature
DIM u, v AS INTEGER
max.hp = 9.5: hero.x = 1.5: u = 1.5: v = 1.5
PRINT max.hp; hero.x; u; v
DEFSTR Z: Z = "hi": PRINT Z$
