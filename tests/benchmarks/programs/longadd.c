/* Reverse a number and add, until it reads the same both ways. */
#include <stdio.h>
#include <string.h>

static void prepend(char *text, int length, char digit) {
    memmove(text + 1, text, length);
    text[0] = digit;
}

int main(void) {
    int steps = 0, never = 0;
    char a[256], b[256], sum[256];
    for (int n = 10; n <= 25000; n++) {
        int length = sprintf(a, "%d", n), k;
        for (k = 1; k <= 150; k++) {
            int carry = 0, made = 0;
            for (int i = 0; i < length; i++) b[i] = a[length - 1 - i];
            if (!memcmp(a, b, length)) break;
            for (int i = length - 1; i >= 0; i--) {
                int digit = a[i] - '0' + b[i] - '0' + carry;
                carry = digit / 10;
                prepend(sum, made++, '0' + digit % 10);
            }
            if (carry) prepend(sum, made++, '1');
            memcpy(a, sum, length = made);
        }
        if (k <= 150) steps += k;
        else never++;
    }
    printf("STEPS% d \nNEVER% d \n", steps, never);
    return 0;
}
