/* Shell sort of a mailing list, then binary searches of it. */
#include <stdio.h>
#include <string.h>

#define ROUNDS 250
#define N 1500

typedef struct { char text[20]; } Name;

static const char *part[] = {"AL",  "BER", "CAS", "DEN", "EL",  "FORD", "GAR", "HAM",
                             "ING", "KIN", "LEY", "MOR", "NOR", "SON",  "TON", "WICK"};
static Name list[N + 1];
static int seed = 3, moves;

static void invent(char *name) {
    *name = 0;
    for (int k = 0; k < 3; k++) {
        seed = (seed * 253 + 13849) % 65536;
        strcat(name, part[seed / 4096]);
    }
    strcat(name, (char[]){',', ' ', 'A' + seed / 7 % 4, '.', 0});
}

static void sort(void) {
    for (int gap = N / 2; gap; gap /= 2)
        for (int i = gap + 1; i <= N; i++) {
            Name held = list[i];
            int j = i;
            for (; j > gap && strcmp(list[j - gap].text, held.text) > 0; j -= gap)
                list[j] = list[j - gap], moves++;
            list[j] = held;
        }
}

static int listed(const char *name) {
    for (int low = 1, high = N; low <= high;) {
        int j = (low + high) / 2, order = strcmp(list[j].text, name);
        if (order == 0) return 1;
        if (order < 0) low = j + 1;
        else high = j - 1;
    }
    return 0;
}

int main(void) {
    int found = 0;
    Name wanted;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 1; i <= N; i++) invent(list[i].text);
        sort();
        for (int i = 0; i < 500; i++) invent(wanted.text), found += listed(wanted.text);
    }
    printf("%s TO %s\nMOVES% d \nFOUND% d \n", list[1].text, list[N].text, moves, found);
    return 0;
}
