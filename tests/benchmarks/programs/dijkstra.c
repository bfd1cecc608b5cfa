/* Shortest routes between towns: Dijkstra's algorithm, with a binary heap of records. */
#include <stdio.h>

#define ROUNDS 500
#define TOWNS 2000
#define ROADS 10000
#define FAR 999999

typedef struct { short target, miles, link; } Road;
typedef struct { short town; int miles; } Visit;

static Road network[ROADS + 1];
static Visit heap[ROADS + 1];
static short first_road[TOWNS + 1];
static int size;

static void swap(int a, int b) {
    Visit held = heap[a];
    heap[a] = heap[b], heap[b] = held;
}

static void push(int town, int miles) {
    heap[++size] = (Visit){town, miles};
    for (int i = size; i > 1 && heap[i / 2].miles > heap[i].miles; i /= 2) swap(i / 2, i);
}

static Visit pop(void) {
    Visit nearest = heap[1];
    heap[1] = heap[size--];
    for (int parent = 1, child; (child = parent * 2) <= size; parent = child) {
        if (child < size && heap[child + 1].miles < heap[child].miles) child++;
        if (heap[parent].miles <= heap[child].miles) break;
        swap(parent, child);
    }
    return nearest;
}

static void explore(int start, int *best) {
    for (int i = 1; i <= TOWNS; i++) best[i] = FAR;
    best[start] = 0;
    push(start, 0);
    while (size > 0) {
        Visit here = pop();
        if (here.miles != best[here.town]) continue;
        for (int r = first_road[here.town]; r; r = network[r].link) {
            int miles = here.miles + network[r].miles;
            if (miles < best[network[r].target]) {
                best[network[r].target] = miles;
                push(network[r].target, miles);
            }
        }
    }
}

int main(void) {
    int best[TOWNS + 1], seed = 23, check = 0;
    for (int i = 1; i <= ROADS; i++) {
        seed = (seed * 2011 + 7) % 1000003;
        int town = i % TOWNS + 1;
        network[i] = (Road){seed % TOWNS + 1, seed % 97 + 1, first_road[town]};
        first_road[town] = i;
    }
    for (int start = 1; start <= ROUNDS; start++) {
        explore(start, best);
        for (int i = 1; i <= TOWNS; i++) check = (check * 31 + best[i]) % 1000003;
    }
    printf("check% d \n", check);
    return 0;
}
