1000 PRINT "new routine"; X: RETURN
