/* A 16 by 2 character LCD, which draws itself on standard output.
 * For real hardware, make `show` write to the device.
 *
 *     cc -shared -fPIC -o liblcd.so lcd.c
 */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { ROWS = 2, COLUMNS = 16 };

static char cells[ROWS][COLUMNS + 1];

static void show(void) {
    puts("+----------------+");
    for (int row = 0; row < ROWS; row++)
        printf("|%-*s|\n", COLUMNS, cells[row]);
    puts("+----------------+");
}

/* Scrolls up, and writes the text on the last row. */
void lcd_print(const char *text) {
    memmove(cells[0], cells[1], sizeof cells - sizeof cells[0]);
    snprintf(cells[ROWS - 1], sizeof cells[0], "%s", text);
    show();
}

void lcd_clear(void) {
    memset(cells, 0, sizeof cells);
}

int16_t lcd_columns(void) {
    return COLUMNS;
}
