/* Fires in a forest that grows back. */
#include <stdio.h>

enum { W = 78, H = 46, YEARS = 7000 };

static short a[H + 2][W + 2], b[H + 2][W + 2];
static int seed = 1;

static int chance(void) {
    seed = 171 * (seed % 177) - 2 * (seed / 177);
    if (seed < 0) seed += 30269;
    return seed;
}

int main(void) {
    int grown = 0, burnt = 0;
    for (int year = 1; year <= YEARS; year++) {
        for (int y = 1; y <= H; y++)
            for (int x = 1; x <= W; x++)
                if (a[y][x] == 0) {
                    if (chance() < 300) b[y][x] = 1, grown++;
                } else if (a[y][x] == 1) {
                    if (a[y][x - 1] == 2 || a[y][x + 1] == 2 || a[y - 1][x] == 2 || a[y + 1][x] == 2 ||
                        chance() <= 2)
                        b[y][x] = 2;
                } else {
                    b[y][x] = 0, burnt++;
                }
        for (int y = 1; y <= H; y++)
            for (int x = 1; x <= W; x++) a[y][x] = b[y][x];
    }
    printf("GROWN% d \nBURNT% d \n", grown, burnt);
    return 0;
}
