/* A long sales report, laid out with fprintf, then read back a line at a time. */
#include <stdio.h>
#include <string.h>

#define ROUNDS 3000
#define ROWS 50

static const char *product[] = {"Hinge", "Copper pipe", "Washer",     "Door handle",
                                "Paint", "Sandpaper",   "Wood screw", "Ladder"};

int main(void) {
    int seed = 41, lines = 0, check = 0;
    char text[128];
    FILE *f = fopen("REPORT.TMP", "w");
    for (int page = 1; page <= ROUNDS; page++) {
        fprintf(f, "%-39sPage% d \n", "SALES BY PRODUCT", page);
        fputs("------------------------------------------------\n", f);
        double subtotal = 0;
        for (int row = 1; row <= ROWS; row++) {
            seed = (seed * 2011 + 7) % 1000003;
            int quantity = seed % 90 + 1;
            double price = (seed % 9973 + 100) / 100.0;
            subtotal += quantity * price;
            fprintf(f, "%3d  %-14s %4d", row, product[seed % 8], quantity);
            fprintf(f, " %8.2f %10.2f\n", price, quantity * price);
        }
        fprintf(f, "%30s%14.2f\n", "Total", subtotal);
    }
    fclose(f);

    f = fopen("REPORT.TMP", "r");
    while (fgets(text, sizeof text, f)) {
        int length = strlen(text) - 1;
        lines++;
        check = (check * 31 + length + text[lines % length]) % 1000003;
    }
    fclose(f);
    remove("REPORT.TMP");
    printf("lines% d \ncheck% d \n", lines, check);
    return 0;
}
