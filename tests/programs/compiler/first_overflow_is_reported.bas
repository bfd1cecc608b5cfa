' These checks are made as one. The third statement would divide by zero, but the second fails first.
x# = 1D+100: d# = 3
DO
    PRINT d#
    d# = d# - 1
    x# = x# * x#
    y# = 1 / (d# - 1)
    z# = x# + y#
LOOP
