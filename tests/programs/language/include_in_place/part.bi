PRINT "inside"
PRINT 1 / zero
