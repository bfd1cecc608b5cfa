' The statements of liblcd.so. LcdPrint takes any expression, as PRINT does.
DECLARE SUB LcdPrint LIB "./liblcd.so" ALIAS "lcd_print" (BYVAL text AS ANY)
DECLARE SUB LcdClear LIB "./liblcd.so" ALIAS "lcd_clear" ()
DECLARE FUNCTION LcdColumns% LIB "./liblcd.so" ALIAS "lcd_columns" ()
