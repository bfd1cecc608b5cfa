/* Packs a text by Lempel, Ziv and Welch's method, and unpacks it again. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 500, CODES = 4096, BUCKETS = 5021, ROOM = 20100 };

static const char *words[] = {"the", "quick", "brown", "fox",  "jumps", "over",  "a",  "lazy",
                              "dog", "and",   "runs",  "into", "dark",  "woods", "at", "night"};

static int pack(const char *text, int length, short *out) {
    short prefix[BUCKETS] = {0}, suffix[BUCKETS] = {0}, code[BUCKETS] = {0};
    int next = 256, current = text[0], count = 0;
    for (int i = 1; i < length; i++) {
        int c = text[i], h = (c * 16 ^ current) % BUCKETS;
        while (code[h] && !(prefix[h] == current && suffix[h] == c))
            if ((h += 239) >= BUCKETS) h -= BUCKETS;
        if (code[h]) {
            current = code[h];
            continue;
        }
        out[count++] = current;
        if (next < CODES) prefix[h] = current, suffix[h] = c, code[h] = next++;
        current = c;
    }
    out[count++] = current;
    return count;
}

static int unpack(const short *codes, int count, char *out) {
    char *entry[CODES];
    int size[CODES], next = 256, length = 1, last = 1;
    for (int i = 0; i < 256; i++) entry[i] = malloc(size[i] = 1), entry[i][0] = i;
    out[0] = codes[0];
    for (int i = 1; i < count; i++) {
        char *before = out + length - last;
        int code = codes[i], added = code < next ? size[code] : last + 1;
        if (code < next) memcpy(out + length, entry[code], added);
        else memcpy(out + length, before, last), out[length + last] = before[0];
        if (next < CODES) {
            entry[next] = memcpy(malloc(last + 1), before, last + 1);
            size[next++] = last + 1;
        }
        length += last = added;
    }
    while (next) free(entry[--next]);
    return length;
}

int main(void) {
    static char text[ROOM], again[ROOM];
    static short codes[ROOM];
    int seed = 3, total = 0, same = 0;
    for (int round = 1; round <= ROUNDS; round++) {
        char *end = text;
        while (end - text < 20000) {
            seed = (seed * 1103 + 12345) % 1048573;
            end = stpcpy(end, words[seed / 64 % 16]);
            *end++ = ' ';
        }
        int length = end - text, count = pack(text, length, codes);
        total += 2 * count;
        same += unpack(codes, count, again) == length && !memcmp(text, again, length);
    }
    printf("Bytes% d \nSame% d \n", total, same);
    return 0;
}
