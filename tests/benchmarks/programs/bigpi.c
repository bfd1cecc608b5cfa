/* Pi by Machin's formula, two digits to an element. */
#include <stdio.h>
#include <string.h>

#define N 3500
#define BASE 100

static int pi[N + 1], term[N + 1], quotient[N + 1];

static void divide(int *to, const int *from, int first, int divisor) {
    for (int i = first, rest = 0; i <= N; i++) {
        int v = rest * BASE + from[i];
        to[i] = v / divisor, rest = v % divisor;
    }
}

static void add(int sign) {
    for (int i = N, carry = 0; i >= 0; i--) {
        int v = pi[i] + sign * quotient[i] + carry;
        carry = 0;
        if (v >= BASE) v -= BASE, carry = 1;
        if (v < 0) v += BASE, carry = -1;
        pi[i] = v;
    }
}

static void add_arctangent(int factor, int x, int sign) {
    memset(term, 0, sizeof term);
    term[0] = factor * x;
    for (int k = 1, first = 0; first <= N; k += 2, sign = -sign) {
        divide(term, term, first, x * x);
        divide(quotient, term, first, k);
        add(sign);
        while (first <= N && term[first] == 0) quotient[first++] = 0;
    }
}

int main(void) {
    int check = 0;
    add_arctangent(16, 5, 1);
    add_arctangent(4, 239, -1);
    for (int i = 1; i <= N - 5; i++) check = (check * 31 + pi[i]) % 65536;
    printf("PI% d % d % d % d % d \nCHECK% d \n", pi[0], pi[1], pi[2], pi[3], pi[4], check);
    return 0;
}
