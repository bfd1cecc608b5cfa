10 REM Variables go by name, whatever the other program's DEFtypes are.
20 DEFINT N: COMMON N, T$()
30 DIM T$(3): T$(3) = "kept": N = 7: LOST = 1
40 CHAIN "second", 100
