/* Breadth-first search of a cave full of rocks. */
#include <stdio.h>

#define ROUNDS 2200
#define W 70
#define H 50

static int map[W + 2][H + 2], qx[W * H + 1], qy[W * H + 1], seed = 7, distance;

static void dig(void) {
    for (int x = 0; x <= W + 1; x++)
        for (int y = 0; y <= H + 1; y++) {
            map[x][y] = -1;
            if (x == 0 || y == 0 || x > W || y > H) continue;
            seed = (seed * 253 + 13849) % 65536;
            if (seed > 18000) map[x][y] = 0;
        }
}

static int search(void) {
    int head = 0, tail = 1;
    qx[1] = W / 2, qy[1] = H / 2, map[W / 2][H / 2] = 1;
    while (head++ < tail) {
        distance = map[qx[head]][qy[head]];
        for (int k = 1; k <= 4; k++) {
            int x = qx[head], y = qy[head];
            switch (k) {
            case 1: y--; break;
            case 2: x++; break;
            case 3: y++; break;
            case 4: x--; break;
            }
            if (map[x][y] == 0) map[x][y] = distance + 1, tail++, qx[tail] = x, qy[tail] = y;
        }
    }
    return tail;
}

int main(void) {
    int reached = 0, check = 0;
    for (int round = 0; round < ROUNDS; round++) {
        dig();
        reached += search();
        check = (check * 31 + distance) % 65536;
    }
    printf("REACHED% d \nCHECK% d \n", reached, check);
    return 0;
}
