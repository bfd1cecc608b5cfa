/* A binary search tree in an array of records, with a list of free nodes. */
#include <stdio.h>

#define ROUNDS 300
#define CAPACITY 4000

static struct { int value; short lower, higher; } pool[CAPACITY + 1];
static int spare, check, deepest;

static void toggle(short *root, int value);

static void unlink_node(short *root) {
    int old = *root;
    if (pool[old].lower && pool[old].higher) {
        int heir = pool[old].higher;
        while (pool[heir].lower) heir = pool[heir].lower;
        pool[old].value = pool[heir].value;
        toggle(&pool[old].higher, pool[old].value);
    } else {
        *root = pool[old].lower ? pool[old].lower : pool[old].higher;
        pool[old].lower = spare;
        spare = old;
    }
}

static void toggle(short *root, int value) {
    if (!*root) {
        *root = spare;
        spare = pool[*root].lower;
        pool[*root].value = value;
        pool[*root].lower = pool[*root].higher = 0;
    } else if (value < pool[*root].value) toggle(&pool[*root].lower, value);
    else if (value > pool[*root].value) toggle(&pool[*root].higher, value);
    else unlink_node(root);
}

static void walk(int root, int depth) {
    if (!root) return;
    if (depth > deepest) deepest = depth;
    walk(pool[root].lower, depth + 1);
    check = (check * 31 + pool[root].value + depth) % 1000003;
    walk(pool[root].higher, depth + 1);
}

int main(void) {
    short top = 0;
    int seed = 31;
    for (int i = 1; i <= CAPACITY; i++) pool[i].lower = spare, spare = i;
    for (int pass = 0; pass < ROUNDS; pass++) {
        for (int i = 0; i < 5000; i++) {
            seed = (seed * 2011 + 7) % 1000003;
            toggle(&top, seed % CAPACITY);
        }
        walk(top, 1);
    }
    printf("deepest% d \ncheck% d \n", deepest, check);
    return 0;
}
