' A number never becomes a string, nor an array of numbers one of strings.
COMMON counts(), total#
REDIM counts(3): counts(1) = 1.5: total# = 1.5
CHAIN "other"
