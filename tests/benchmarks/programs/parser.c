/* A calculator: a tokenizer and a recursive-descent parser, working modulo a prime. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROUNDS 2500
#define FORMULAS 100
#define PRIME 10007

static enum { FINISHED, NUMBER, WORD, SYMBOL } kind;
static const char *names[] = {"x", "y", "rate", "total", "count", "depth"}, *at;
static char formula[FORMULAS + 1][512], token[16];
static int values[6], seed = 11, tokens;

static int pick(int n) {
    seed = (seed * 2011 + 7) % 1000003;
    return seed % n;
}

static void invent(char *out, int depth) {
    if (pick(6) == 0 || depth == 0) {
        if (pick(2)) strcpy(out, names[pick(6)]);
        else sprintf(out, "%d", pick(1000));
        return;
    }
    char left[512], right[512];
    invent(left, depth - 1);
    char op = "+-*"[pick(3)];
    invent(right, depth - 1);
    sprintf(out, pick(2) ? "(%s %c %s)" : "%s %c %s", left, op, right);
}

static void advance(void) {
    char *to = token;
    while (*at == ' ') at++;
    tokens++;
    if (!*at) kind = FINISHED;
    else if (*at >= '0' && *at <= '9')
        for (kind = NUMBER; *at >= '0' && *at <= '9';) *to++ = *at++;
    else if (*at >= 'a' && *at <= 'z')
        for (kind = WORD; *at >= 'a' && *at <= 'z';) *to++ = *at++;
    else kind = SYMBOL, *to++ = *at++;
    *to = 0;
}

static int expression(void);

static int factor(void) {
    int value, i = 0;
    if (kind == NUMBER) value = atoi(token);
    else if (kind == WORD) {
        while (strcmp(names[i], token)) i++;
        value = values[i];
    } else advance(), value = expression();
    advance();
    return value;
}

static int term(void) {
    int value = factor();
    while (*token == '*') advance(), value = value * factor() % PRIME;
    return value;
}

static int expression(void) {
    int value = term();
    while (*token == '+' || *token == '-') {
        if (*token == '+') advance(), value = (value + term()) % PRIME;
        else advance(), value = (value + PRIME - term()) % PRIME;
    }
    return value;
}

int main(void) {
    int check = 0;
    for (int i = 1; i <= FORMULAS; i++) invent(formula[i], 5);
    for (int pass = 0; pass < ROUNDS; pass++)
        for (int i = 1; i <= FORMULAS; i++) {
            at = formula[i];
            advance();
            int result = values[i % 6] = expression();
            check = (check * 31 + result) % 1000003;
        }
    printf("tokens% d \ncheck% d \n", tokens, check);
    return 0;
}
