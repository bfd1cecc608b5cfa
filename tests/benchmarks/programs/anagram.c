/* Groups words that have the same letters. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 60, WORDS = 20000, SIZE = 30011 };

static void sign(const char *word, int length, char *key) {
    for (int i = 0; i <= length; i++) key[i] = toupper(word[i]);
    for (int i = 1; i < length; i++) {
        int c = key[i], j;
        for (j = i - 1; j >= 0 && key[j] > c; j--) key[j + 1] = key[j];
        key[j + 1] = c;
    }
}

static int slot(const char *key, char **keys) {
    int h = 0;
    for (const char *c = key; *c; c++) h = (h * 131 + *c) % SIZE;
    while (keys[h] && strcmp(keys[h], key)) h = (h + 1) % SIZE;
    return h;
}

int main(void) {
    int seed = 77, groups = 0, most = 0;
    char word[16], key[16], best[16];
    for (int round = 1; round <= ROUNDS; round++) {
        char **keys = calloc(SIZE, sizeof *keys);
        int *members = calloc(SIZE, sizeof *members);
        for (int w = 1; w <= WORDS; w++) {
            int length = 3 + w % 5;
            for (int i = 0; i < length; i++) {
                seed = (seed * 1103 + 12345) % 1048573;
                word[i] = "EtaOinShrdLu"[seed / 16 % 12];
            }
            word[length] = 0;
            sign(word, length, key);
            int s = slot(key, keys);
            if (!keys[s]) keys[s] = strdup(key), groups++;
            if (++members[s] > most) most = members[s], strcpy(best, key);
        }
        for (int s = 0; s < SIZE; s++) free(keys[s]);
        free(keys), free(members);
    }
    printf("Groups% d \nLargest %s% d \n", groups, best, most);
    return 0;
}
