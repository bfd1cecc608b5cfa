/* Pig Latin: sentences are cut into words, translated, and wrapped into numbered lines. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define ROUNDS 50000

static const char *sentences[] = {"The old lighthouse keeper climbed eighty steps every evening",
                                  "Ships from Oslo and Bristol passed through the narrow strait",
                                  "Nobody ashore thought much about his splendid lamp", NULL};
static char text[80], last[96];
static int row, check;

static void translate(char *out, const char *from, int length) {
    char word[32];
    for (int i = 0; i < length; i++) word[i] = tolower(from[i]);
    word[length] = 0;
    int vowel = strcspn(word, "aeiou");
    strcpy(out, word + vowel);
    strncat(out, word, vowel);
    strcat(out, vowel ? "ay" : "way");
    if (isupper(*from)) *out = toupper(*out);
}

static void emit(void) {
    int length = sprintf(last, "%03d:%s", ++row, text);
    check = (check * 31 + length + last[5]) % 65521;
    *text = 0;
}

int main(void) {
    char word[32];
    for (int pass = 1; pass <= ROUNDS; pass++) {
        row = 0;
        for (const char **sentence = sentences; *sentence; sentence++)
            for (const char *rest = *sentence; *rest;) {
                int length = strcspn(rest, " ");
                translate(word, rest, length);
                rest += length + (rest[length] == ' ');
                if (strlen(text) + strlen(word) > 30 + pass % 20) emit();
                strcat(strcat(text, " "), word);
            }
        emit();
    }
    printf("%s\ncheck% d \n", last, check);
    return 0;
}
