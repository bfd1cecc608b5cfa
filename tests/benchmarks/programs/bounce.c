/* Balls that bounce off the walls of a box and off each other.
   As in the BASIC program, an expression of several operators is evaluated as double. */
#include <stdio.h>

#define ROUNDS 16000
#define COUNT 100

typedef struct {
    float x, y, dx, dy, radius;
    short hits;
} Ball;

static Ball balls[COUNT];
static int seed = 5, walls;

static int pick(int limit) {
    seed = (seed * 1103 + 12345) % 1048573;
    return seed % limit;
}

static void collide(Ball *a, Ball *b) {
    float nx = b->x - a->x, ny = b->y - a->y;
    float apart = (double)nx * nx + (double)ny * ny;
    double reach = (double)a->radius + b->radius;
    if (apart >= (float)(reach * reach) || apart == 0) return;
    float closing = ((double)a->dx - b->dx) * nx + ((double)a->dy - b->dy) * ny;
    if (closing > 0) {
        double push = closing / apart;
        a->dx -= push * nx, a->dy -= push * ny;
        b->dx += push * nx, b->dy += push * ny;
        a->hits++;
    }
}

static void move(Ball *b) {
    b->x += b->dx, b->y += b->dy;
    if ((b->x < b->radius && b->dx < 0) || (b->x > 640 - b->radius && b->dx > 0))
        b->dx = -b->dx, walls++;
    if ((b->y < b->radius && b->dy < 0) || (b->y > 480 - b->radius && b->dy > 0))
        b->dy = -b->dy, walls++;
}

int main(void) {
    int total = 0;
    for (Ball *b = balls; b < balls + COUNT; b++) {
        b->x = 20 + pick(600), b->y = 20 + pick(440);
        b->dx = pick(9) / 2.0f - 2, b->dy = pick(9) / 2.0f - 2;
        b->radius = 3 + pick(5);
    }
    for (int frame = 1; frame <= ROUNDS; frame++)
        for (int i = 0; i < COUNT; i++) {
            move(&balls[i]);
            for (int j = i + 1; j < COUNT; j++) collide(&balls[i], &balls[j]);
        }
    for (int i = 0; i < COUNT; i++) total += balls[i].hits;
    printf("Hits% d \nWalls% d \n", total, walls);
    return 0;
}
