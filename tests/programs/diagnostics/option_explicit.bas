OPTION EXPLICIT
DIM count
cuont = 1
