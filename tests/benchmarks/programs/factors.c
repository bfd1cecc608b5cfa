/* Prime factors by trial division, and Euclid's method. */
#include <stdio.h>

#define LAST 500000

static int gcd(int a, int b) {
    while (b) {
        int rest = a % b;
        a = b, b = rest;
    }
    return a;
}

int main(void) {
    int primes = 0, factors = 0, coprime = 0;
    for (int n = 2; n <= LAST; n++) {
        int m = n, d = 2, found = 0;
        while (d * d <= m)
            if (m % d == 0) m /= d, found++;
            else if (++d > 3) d++;
        primes += !found;
        factors += found + 1;
        coprime += gcd(n, 30030) == 1;
    }
    printf("PRIMES% d \nFACTORS% d \nCOPRIME% d \n", primes, factors, coprime);
    return 0;
}
