10 CHAIN "last", , ALL
