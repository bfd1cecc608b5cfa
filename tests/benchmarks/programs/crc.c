/* Bit twiddling: a xorshift generator fills a block, whose CRC-32 and set bits are then found. */
#include <stdint.h>
#include <stdio.h>

#define ROUNDS 200
#define SIZE 65536

static uint32_t table[256];
static uint8_t block[SIZE];

static uint32_t shuffle(uint32_t x) {
    x ^= x << 13;
    x ^= x >> 17;
    return x ^ x << 5;
}

static int bits_set(uint32_t x) {
    int count = 0;
    for (; x; x &= x - 1) count++;
    return count;
}

static uint32_t crc(const uint8_t *bytes, int size) {
    uint32_t c = ~0u;
    for (int i = 0; i < size; i++) c = table[(c ^ bytes[i]) & 255] ^ c >> 8;
    return ~c;
}

int main(void) {
    uint32_t state = 2463534242, check = 0;
    long ones = 0;
    for (int i = 0; i < 256; i++) {
        uint32_t c = i;
        for (int bit = 0; bit < 8; bit++) c = c & 1 ? c >> 1 ^ 0xEDB88320 : c >> 1;
        table[i] = c;
    }
    for (int pass = 0; pass < ROUNDS; pass++) {
        for (int n = 0; n < SIZE; n++) {
            block[n] = state = shuffle(state);
            if (n % 4 == 0) ones += bits_set(state);
        }
        check ^= crc(block, SIZE);
    }
    printf("ones% ld \ncrc %X\n", ones, check);
    return 0;
}
