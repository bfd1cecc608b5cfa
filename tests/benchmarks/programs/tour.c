/* A short tour of some towns, by uncrossing pairs of roads. */
#include <math.h>
#include <stdio.h>

#define ROUNDS 900
#define N 120

static float x[N + 1], y[N + 1], d[N + 1][N + 1];
static int t[N + 2], seed = 9;

static float place(void) { return (seed = seed * 172 % 30307) / 30.0f; }

static int improve(void) {
    int changes = 0;
    for (int i = 1; i <= N - 2; i++)
        for (int j = i + 2; j <= N; j++) {
            float gain = d[t[i]][t[i + 1]] + d[t[j]][t[j + 1]] - d[t[i]][t[j]] - d[t[i + 1]][t[j + 1]];
            if (gain <= 0.01f) continue;
            for (int a = i + 1, b = j; a < b; a++, b--) {
                int held = t[a];
                t[a] = t[b], t[b] = held;
            }
            changes++;
        }
    return changes;
}

int main(void) {
    int changes = 0, total = 0;
    for (int round = 1; round <= ROUNDS; round++) {
        for (int i = 1; i <= N; i++) x[i] = place(), y[i] = place(), t[i] = i;
        t[N + 1] = 1;
        for (int i = 1; i <= N; i++)
            for (int j = 1; j <= N; j++)
                d[i][j] = sqrtf((x[i] - x[j]) * (x[i] - x[j]) + (y[i] - y[j]) * (y[i] - y[j]));
        for (int made; (made = improve());) changes += made;
        float length = 0;
        for (int i = 1; i <= N; i++) length += d[t[i]][t[i + 1]];
        total += (int)(length / 10);
    }
    printf("CHANGES% d \nLENGTH% d \n", changes, total);
    return 0;
}
