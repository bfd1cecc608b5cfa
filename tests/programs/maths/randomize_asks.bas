' With no seed RANDOMIZE asks for one. A negative argument names a sequence.
RANDOMIZE
asked = RND
first = RND(-7): second = RND
PRINT asked; RND(-7) = first; RND = second; RND(0) = second
