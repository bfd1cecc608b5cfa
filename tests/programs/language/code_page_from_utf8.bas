' A program that draws boxes counts one byte a character, though it is saved as UTF-8.
PRINT LEN("╔é"); ASC("╔"); "╔é"; CHR$(219)
