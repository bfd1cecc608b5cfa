/* The edit distance between strands of DNA, by filling in a table. */
#include <stdio.h>
#include <string.h>

#define ROUNDS 5000

static int seed = 17;

static int min(int a, int b) { return a < b ? a : b; }

static void strand(char *s, int length) {
    while (length--) {
        seed = (seed * 2011 + 7) % 1000003;
        *s++ = "ACGT"[seed % 4];
    }
    *s = 0;
}

static int distance(const char *a, const char *b) {
    int m = strlen(a), n = strlen(b);
    short table[m + 1][n + 1];
    for (int i = 0; i <= m; i++) table[i][0] = i;
    for (int j = 0; j <= n; j++) table[0][j] = j;
    for (int i = 1; i <= m; i++)
        for (int j = 1; j <= n; j++) {
            int best = min(table[i - 1][j] + 1, table[i][j - 1] + 1);
            table[i][j] = min(best, table[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
        }
    return table[m][n];
}

int main(void) {
    char first[160], second[160];
    int total = 0, farthest = 0;
    for (int pass = 1; pass <= ROUNDS; pass++) {
        strand(first, 100 + pass % 50);
        strand(second, 100 + pass % 37);
        int d = distance(first, second);
        total += d;
        if (d > farthest) farthest = d;
    }
    printf("total% d \nfarthest% d \n", total, farthest);
    return 0;
}
