PRINT COMMAND$
ENVIRON "Flavour=mint tea"
PRINT ENVIRON$("FLAVOUR"); "|"; ENVIRON$("missing"); "|"; ENVIRON$(999); "|"
SHELL "echo $Flavour; echo ${QBIDE_PROGRAM:-private}"
ENVIRON "Flavour=;"
PRINT LEN(ENVIRON$("Flavour"))
