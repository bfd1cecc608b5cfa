' Build the library first: cc -shared -fPIC -o liblcd.so lcd.c
'$INCLUDE: 'lcd.bi'

PRINT "The display has"; LcdColumns%; "columns."
LcdClear
LcdPrint "Hello"
LcdPrint 6 * 7
