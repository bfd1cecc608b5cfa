/* Heat in a plate whose edges are held, by relaxation. */
#include <math.h>
#include <stdio.h>

#define ROUNDS 25
#define N 48

static float t[N + 1][N + 1], u[N + 1][N + 1];

static float sweep(void) {
    float largest = 0;
    for (int i = 1; i < N; i++)
        for (int j = 1; j < N; j++) {
            u[i][j] = (t[i - 1][j] + t[i + 1][j] + t[i][j - 1] + t[i][j + 1]) / 4;
            float change = fabsf(u[i][j] - t[i][j]);
            if (change > largest) largest = change;
        }
    for (int i = 1; i < N; i++)
        for (int j = 1; j < N; j++) t[i][j] = u[i][j];
    return largest;
}

int main(void) {
    int sweeps = 0, check = 0;
    for (int round = 1; round <= ROUNDS; round++) {
        for (int i = 0; i <= N; i++)
            for (int j = 0; j <= N; j++) t[i][j] = 20;
        for (int i = 0; i <= N; i++) t[i][0] = 100 + round, t[0][i] = 20 + i;
        do sweeps++;
        while (sweep() > 0.001f);
        check += (int)(t[N / 2][N / 4] * 16);
    }
    printf("SWEEPS% d \nCHECK% d \n", sweeps, check);
    return 0;
}
