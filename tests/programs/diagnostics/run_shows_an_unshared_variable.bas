' The warning is shown by `run`, and the program goes on to fail because of it.
size = 4
Show
SUB Show
    PRINT "share"
    PRINT 1 / size
END SUB
