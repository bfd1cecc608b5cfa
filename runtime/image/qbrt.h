/* qbide's runtime, for C. Link with libqbrt.a and -lm.
 *
 * Call these on the program's own thread: from a function that BASIC has called, or from a `main`
 * of your own. One that fails returns 0 or an empty string, and keeps its error. BASIC raises that
 * error when your function returns, unless BASIC_Err has taken it.
 */
#ifndef QBRT_H
#define QBRT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Any bytes. A string that the runtime returns is also followed by a NUL, and lasts until BASIC
 * next calls C, or until BASIC_FreeStrings. Your function may return its `ptr` to BASIC. */
typedef struct {
    const char *ptr;
    size_t len;
} BASIC_String;

static inline BASIC_String BASIC_Str(const char *text) {
    BASIC_String string = {text, strlen(text)};
    return string;
}

void BASIC_PrintString(const char *ptr, size_t len); /* PRINT text$; */
void BASIC_PrintNumber(double number);               /* PRINT number#; */
void BASIC_PrintNewline(void);                       /* PRINT */
BASIC_String BASIC_InputLine(void);                  /* LINE INPUT */

double BASIC_Sqr(double x);
double BASIC_Exp(double x);
double BASIC_Log(double x);
double BASIC_Pow(double base, double exponent);
double BASIC_Sin(double x);
double BASIC_Cos(double x);
double BASIC_Tan(double x);
double BASIC_Atn(double x);
double BASIC_Abs(double x);
double BASIC_Int(double x);
double BASIC_Fix(double x);
double BASIC_Sgn(double x);
double BASIC_Rnd(void);

/* Positions count from 1, and BASIC_StrInstr gives 0 if it finds nothing. */
BASIC_String BASIC_StrConcat(BASIC_String first, BASIC_String second);
BASIC_String BASIC_StrLeft(BASIC_String string, int64_t count);
BASIC_String BASIC_StrRight(BASIC_String string, int64_t count);
BASIC_String BASIC_StrMid(BASIC_String string, int64_t start, int64_t count);
int64_t BASIC_StrLen(BASIC_String string);
int64_t BASIC_StrInstr(BASIC_String string, BASIC_String pattern, int64_t start);
void BASIC_FreeStrings(void);

void BASIC_Error(int number); /* Keeps an error of your own, from 1 to 255. */
int BASIC_Err(void);          /* Takes the error that is kept, or gives 0. */

#ifdef __cplusplus
}
#endif

#endif
