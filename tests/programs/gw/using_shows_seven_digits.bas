10 PRINT USING "#.########## "; 1 / 3; .1; .07#
20 PRINT USING "#.## "; .255; .285; 2.675
30 PRINT STR$(2 / 3); VAL("1E-9") < 1; HEX$(-2.5)
