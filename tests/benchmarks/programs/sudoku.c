/* Sudoku by backtracking. Each puzzle is a shuffled pattern with most of its cells rubbed out. */
#include <stdio.h>

#define ROUNDS 250

static short grid[9][9];
static int guesses;

static int allowed(int row, int col, int digit) {
    for (int i = 0; i < 9; i++)
        if (grid[row][i] == digit || grid[i][col] == digit) return 0;
    int top = row / 3 * 3, side = col / 3 * 3;
    for (int r = top; r < top + 3; r++)
        for (int c = side; c < side + 3; c++)
            if (grid[r][c] == digit) return 0;
    return 1;
}

static int solve(int cell) {
    if (cell == 81) return 1;
    int row = cell / 9, col = cell % 9;
    if (grid[row][col]) return solve(cell + 1);
    for (int digit = 1; digit <= 9; digit++)
        if (allowed(row, col, digit)) {
            guesses++;
            grid[row][col] = digit;
            if (solve(cell + 1)) return 1;
            grid[row][col] = 0;
        }
    return 0;
}

int main(void) {
    int seed = 37, check = 0;
    for (int puzzle = 1; puzzle <= ROUNDS; puzzle++) {
        for (int row = 0; row < 9; row++)
            for (int col = 0; col < 9; col++) {
                seed = (seed * 2011 + 7) % 1000003;
                grid[row][col] = seed % 100 < 62 ? 0 : (row * 3 + row / 3 + col * 4 + puzzle) % 9 + 1;
            }
        if (solve(0)) check = (check * 31 + grid[0][0] * 10 + grid[8][8]) % 1000003;
    }
    printf("guesses% d \ncheck% d \n", guesses, check);
    return 0;
}
