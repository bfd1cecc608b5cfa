' A routine that fills far more than its array reaches only the virtual memory after it.
DIM cells%(3), neighbour%(3): word$ = "kept"
DEF SEG = &H9000
FOR at = 0 TO 20: READ byte%: POKE at, byte%: NEXT
CALL ABSOLUTE(BYVAL VARSEG(cells%(0)), 0)
PRINT cells%(3); neighbour%(0); word$

' push bp; mov bp, sp; mov es, [bp+6]; xor di, di; mov cx, 8000h; mov ax, 7; rep stosw; pop bp; retf 2; nop
DATA &H55, &H89, &HE5, &H8E, &H46, 6, &H31, &HFF, &HB9, 0, &H80, &HB8, 7, 0, &HF3, &HAB, &H5D, &HCA, 2, 0, &H90
