' MKI$, CVI and HEX$ follow the width of the types.
PRINT LEN(MKI$(1)); LEN(MKL$(1)); CVI(MKI$(-70000)); CVL(MKL$(5000000000))
PRINT HEX$(-1); " "; HEX$(-1&); VAL("&HFFFF")
