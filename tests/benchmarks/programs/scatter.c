/* Monte Carlo: particles bounce about in a slab until they leave it or are absorbed. */
#include <math.h>
#include <stdio.h>

#define ROUNDS 900000
#define THICKNESS 4

static float rnd(void) {
    static unsigned seed = 0x50000;
    seed = (seed * 16598013 + 12820163) & 0xFFFFFF;
    return seed / 16777216.0f;
}

static void share(const char *name, int count) {
    printf("%s% d \n", name, (int)(100.0 * count / ROUNDS + 0.5));
}

int main(void) {
    int reflected = 0, passed = 0, absorbed = 0, near = 0;
    for (int particle = 0; particle < ROUNDS; particle++)
        for (float x = 0, y = 0, angle = 0;; angle = 2 * 3.141593f * rnd()) {
            float flight = -logf(1 - rnd());
            x += flight * cosf(angle);
            y += flight * sinf(angle);
            if (x < 0) { reflected++; break; }
            if (x > THICKNESS) { passed++; break; }
            if (rnd() < 0.05f) {
                absorbed++;
                near += sqrtf(x * x + y * y) < 2;
                break;
            }
        }
    share("reflected", reflected);
    share("passed", passed);
    share("absorbed", absorbed);
    share("near", near);
    return 0;
}
