/* The Mandelbrot set, zooming in. */
#include <stdio.h>

#define ROUNDS 12
#define W 160
#define H 120
#define LIMIT 250

static int escape(float a, float b) {
    float x = 0, y = 0;
    int k;
    for (k = 0; k < LIMIT; k++) {
        float x2 = x * x, y2 = y * y;
        if (x2 + y2 > 4) break;
        y = 2 * x * y + b, x = x2 - y2 + a;
    }
    return k;
}

int main(void) {
    int inside = 0, check = 0;
    float d = 0.015625f;
    for (int round = 0; round < ROUNDS; round++, d *= 0.75f)
        for (int j = 1; j <= H; j++)
            for (int i = 1; i <= W; i++) {
                int k = escape(-0.75f + (i - W / 2) * d, 0.125f + (j - H / 2) * d);
                inside += k == LIMIT;
                check = (check * 31 + k) % 65536;
            }
    printf("INSIDE% d \nCHECK% d \n", inside, check);
    return 0;
}
