$CONSOLE:ONLY
PRINT _INSTRREV("abcabc", "bc"); _INSTRREV(4, "abcabc", "bc"); _INSTRREV(0, "abcabc", "bc"); _INSTRREV(1, "abcabc", "bc")
PRINT _INSTRREV("a", "ab"); _INSTRREV("", ""); _INSTRREV("abc", ""); _INSTRREV(99, "aaa", "aa")
PRINT _STRCMP("a", "ab"); _STRCMP("", ""); _STRCMP(CHR$(200), "a"); _STRICMP("_", "A"); _STRICMP("aB", "Ab")
PRINT "["; _TRIM$("   "); "]["; _TRIM$(" a b "); "]"
PRINT _MD5$("abc")
PRINT _ENCODEURL$("http://a.b/c d?e=f=g&h/i"); " "; _DECODEURL$("a%20b%2f")
PRINT LEN(_BASE64DECODE$("not base 64")); LEN(_INFLATE$(_DEFLATE$("abcdef"), 3)); LEN(_INFLATE$(_DEFLATE$("")))
SYSTEM
