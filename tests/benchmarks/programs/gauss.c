/* Simultaneous equations by Gaussian elimination. */
#include <math.h>
#include <stdio.h>

#define ROUNDS 2000
#define N 60

static float a[N + 1][N + 2], x[N + 1];
static int seed = 1, swaps;

static void eliminate(void) {
    for (int k = 1; k < N; k++) {
        int p = k;
        for (int i = k + 1; i <= N; i++)
            if (fabsf(a[i][k]) > fabsf(a[p][k])) p = i;
        if (p != k) {
            for (int j = k; j <= N + 1; j++) {
                float held = a[k][j];
                a[k][j] = a[p][j], a[p][j] = held;
            }
            swaps++;
        }
        for (int i = k + 1; i <= N; i++) {
            float factor = a[i][k] / a[k][k];
            for (int j = k; j <= N + 1; j++) a[i][j] -= factor * a[k][j];
        }
    }
}

int main(void) {
    int positive = 0;
    for (int round = 1; round <= ROUNDS; round++) {
        for (int i = 1; i <= N; i++)
            for (int j = 1; j <= N + 1; j++) {
                seed = seed * 171 % 30269;
                a[i][j] = seed / 30269.0f - 0.5f;
            }
        eliminate();
        for (int i = N; i >= 1; i--) {
            float rest = a[i][N + 1];
            for (int j = i + 1; j <= N; j++) rest -= a[i][j] * x[j];
            x[i] = rest / a[i][i];
            positive += x[i] > 0;
        }
    }
    printf("POSITIVE% d \nSWAPS% d \n", positive, swaps);
    return 0;
}
