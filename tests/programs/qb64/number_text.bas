' Numbers to text and back. QB64pe printed the expected output.
$CONSOLE:ONLY
CONST THIRD = 1 / 3, SQUARE = 100000 * 100000, TENTH! = .1, WHITE~& = -1
tenth2! = .1: precise# = .1: top~&& = -1: small%% = -2
PRINT THIRD; SQUARE; TENTH!; TENTH; WHITE; tenth2! = TENTH
PRINT 1 / 3; 1! / 3; precise#; CDBL(tenth2!); tenth2! * .3; SQR(2); SQR(2#); 2 ^ .5
PRINT .1234567890123459#; 1234567890123459#; 1048576.5!; 1048577.5!; 1E+07; 1D+16; 1D-17
PRINT STR$(top~&&); STR$(-.25); " "; _TOSTR$(.5); " "; _TOSTR$(1.5D+20); " "; _TOSTR$(tenth2! / 3, 3); " "; _TOSTR$(.00001)
PRINT HEX$(small%%); " "; HEX$(-1); " "; HEX$(-70000); " "; HEX$(top~&&); " "; HEX$(small%% * 2); " "; HEX$(5D+9)
PRINT OCT$(small%%); " "; _BIN$(small%%); " "; _BIN$(10); " "; _BIN$(0)
PRINT USING "#.## #.## ####################"; 1.005; 2.675#; top~&&
WRITE tenth2!, top~&&, 1D+20, -.5
exact&& = VAL("9007199254740993")
PRINT exact&&; VAL("&HFFFF"); VAL("&B101"); VAL("1f2"); VAL("2.7", LONG); VAL("18446744073709551615", _UNSIGNED _INTEGER64)
PRINT LEN(_MK$(_FLOAT, 1)); _CV(_FLOAT, _MK$(_FLOAT, 2.5)); _CV(_BYTE, _MK$(_UNSIGNED _BYTE, 200)); CVI(MKI$(-2)); CVL(MKL$(-3))
DATA &HFFFFFFFF, &HFF, 18446744073709551615, -9223372036854775808, 2.5, 300
READ colour~&, small%%, top~&&, exact&&, wide##
PRINT colour~&; small%%; top~&&; exact&&; wide##
OPEN "numbers.txt" FOR OUTPUT AS #1: WRITE #1, top~&&, exact&&, 200: CLOSE
OPEN "numbers.txt" FOR INPUT AS #1: INPUT #1, first~&&, second&&, last~%%: CLOSE
PRINT first~&&; second&&; last~%%
OPEN "numbers.txt" FOR BINARY AS #1: PUT #1, 1, wide##: PUT #1, , small%%
GET #1, 1, copy##: GET #1, , last~%%: CLOSE
KILL "numbers.txt"
PRINT copy##; last~%%
ON ERROR GOTO report
READ small%%
small%% = CINT(40000 + tenth2!)
small%% = CLNG(top~&&)
SYSTEM
report: PRINT "error"; ERR: RESUME NEXT
