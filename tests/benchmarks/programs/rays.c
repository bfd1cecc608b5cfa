/* Traces rays among mirrored balls, and adds up the brightness of the picture.
   As in the BASIC program, an expression of several operators is evaluated as double. */
#include <math.h>
#include <stdio.h>

enum { WIDE = 1600, HIGH = 1200 };

typedef struct {
    float x, y, z;
} Vector;

static struct {
    Vector centre;
    float radius;
} balls[13];
static Vector light;

static float dot(Vector a, Vector b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static Vector along(Vector start, Vector way, double far) {
    return (Vector){start.x + way.x * far, start.y + way.y * far, start.z + way.z * far};
}

static Vector normalised(Vector v) {
    float size = sqrtf(dot(v, v));
    return (Vector){v.x / size, v.y / size, v.z / size};
}

static float trace(Vector start, Vector way, int depth) {
    float nearest = 1e30f;
    int hit = 0;
    for (int i = 1; i <= 12; i++) {
        Vector offset = along(balls[i].centre, start, -1);
        float b = dot(offset, way);
        double radius = balls[i].radius;
        float square = (double)b * b - dot(offset, offset) + radius * radius;
        if (square <= 0) continue;
        float far = b - sqrtf(square);
        if (far > 0.001f && far < nearest) nearest = far, hit = i;
    }
    if (!hit) return 0.25f + way.y / 4;
    Vector spot = along(start, way, nearest), normal = normalised(along(spot, balls[hit].centre, -1));
    float shade = dot(normal, light);
    if (shade < 0) shade = 0;
    if (depth == 1) return shade;
    return (shade + trace(spot, along(way, normal, -2 * dot(way, normal)), depth - 1)) / 2;
}

int main(void) {
    int total = 0;
    for (int i = 1; i <= 12; i++) {
        balls[i].centre = (Vector){i % 4 * 3 - 4.5f, (i - 1) / 4 * 3 - 3, 10 + i % 3};
        balls[i].radius = 1.25f;
    }
    light = normalised((Vector){1, 2, -2});
    for (int row = 0; row < HIGH; row++)
        for (int col = 0; col < WIDE; col++) {
            Vector ray = normalised((Vector){col - WIDE / 2, HIGH / 2 - row, WIDE * 0.75f});
            total += (int)floor(trace((Vector){0}, ray, 4) * 63.0);
        }
    printf("Brightness% d \n", total);
    return 0;
}
