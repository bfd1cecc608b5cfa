/* How often each poker hand is dealt. */
#include <stdio.h>

#define ROUNDS 150000

static const char *names[] = {"", "NOTHING", "PAIR", "TWO PAIRS", "THREE", "STRAIGHT",
                              "FLUSH", "FULL HOUSE", "FOUR", "STRAIGHT FLUSH"};
static int deck[53], totals[10], seed = 11;

static void shuffle(void) {
    for (int i = 52; i >= 2; i--) {
        seed = seed * 170 % 30323;
        int j = (int)(seed / 30323.0f * i) + 1, held = deck[i];
        deck[i] = deck[j], deck[j] = held;
    }
}

static int rank(const int *cards) {
    int counts[14] = {0}, flush = 1, low = 14, high = 0, last = 0, squares = 0;
    for (int i = 1; i <= 5; i++) {
        int suit = cards[i] / 13, face = cards[i] % 13 + 1;
        counts[face]++;
        if (i > 1 && suit != last) flush = 0;
        last = suit;
        if (face < low) low = face;
        if (face > high) high = face;
    }
    for (int i = 1; i <= 13; i++) squares += counts[i] * counts[i];
    if (squares == 5) return high - low == 4 ? (flush ? 9 : 5) : (flush ? 6 : 1);
    if (squares == 7) return 2;
    if (squares == 9) return 3;
    if (squares == 11) return 4;
    return squares == 13 ? 7 : 8;
}

int main(void) {
    for (int i = 1; i <= 52; i++) deck[i] = i - 1;
    for (int round = 1; round <= ROUNDS; round++) {
        shuffle();
        for (int hand = 0; hand <= 45; hand += 5) totals[rank(deck + hand)]++;
    }
    for (int i = 1; i <= 9; i++) printf("%s% d \n", names[i], totals[i]);
    return 0;
}
