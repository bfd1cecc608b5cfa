/* The best load for a knapsack, as prices change. */
#include <stdio.h>

#define ROUNDS 8000
#define N 24
#define LIMIT 600

static int weight[N + 1] = {0,  23, 31, 29, 44, 53, 38, 63, 85, 89, 82, 12, 7,
                            11, 58, 9,  41, 50, 49, 59, 55, 57, 60, 27, 73};
static int value[N + 1] = {0,  92,  57, 49,  68, 60,  43,  67, 84, 87, 72, 24, 13,
                           23, 115, 16, 150, 35, 120, 160, 60, 45, 60, 40, 130};
static int best[N + 1][LIMIT + 1];

int main(void) {
    int total = 0, packed = 0;
    for (int round = 1; round <= ROUNDS; round++) {
        int k = round % N + 1;
        value[k] = (value[k] * 7 + round) % 199 + 1;
        for (int i = 1; i <= N; i++)
            for (int j = 0; j <= LIMIT; j++) {
                best[i][j] = best[i - 1][j];
                if (weight[i] > j) continue;
                int with = best[i - 1][j - weight[i]] + value[i];
                if (with > best[i][j]) best[i][j] = with;
            }
        for (int i = N, j = LIMIT; i >= 1; i--)
            if (best[i][j] != best[i - 1][j]) packed++, j -= weight[i];
        total = (total + best[N][LIMIT]) % 65536;
    }
    printf("CHECK% d \nPACKED% d \n", total, packed);
    return 0;
}
