/* Four in a row: the computer plays itself, looking ahead with alpha-beta pruning. */
#include <stdio.h>
#include <stdlib.h>

enum { COLS = 7, ROWS = 6, AHEAD = 10 };

static int board[COLS + 1][ROWS + 1], height[COLS + 1], nodes, choice;

static int count(int col, int row, int dx, int dy) {
    int n = 0, x = col + dx, y = row + dy;
    while (x >= 1 && x <= COLS && y >= 1 && y <= ROWS && board[x][y] == board[col][row])
        n++, x += dx, y += dy;
    return n;
}

static int longest(int col, int row) {
    int best = count(col, row, 0, -1);
    for (int dy = -1; dy <= 1; dy++) {
        int n = count(col, row, 1, dy) + count(col, row, -1, -dy);
        if (n > best) best = n;
    }
    return best + 1;
}

static int search(int player, int depth, int alpha, int beta) {
    int best = -999;
    for (int col = 1; col <= COLS && best < beta; col++) {
        if (height[col] == ROWS) continue;
        nodes++;
        board[col][++height[col]] = player;
        int n = longest(col, height[col]), score;
        if (n >= 4) score = 100 + depth;
        else if (depth == 1) score = n * 3 - abs(col - 4);
        else score = -search(-player, depth - 1, -beta, -(best > alpha ? best : alpha));
        board[col][height[col]--] = 0;
        if (score > best) {
            best = score;
            if (depth == AHEAD) choice = col;
        }
    }
    return best;
}

int main(void) {
    char game[25] = {0};
    for (int turn = 0, player = 1; turn < 24; turn++, player = -player) {
        search(player, AHEAD, -1000, 1000);
        board[choice][++height[choice]] = player;
        game[turn] = '0' + choice;
        if (longest(choice, height[choice]) >= 4) break;
    }
    printf("Game %s\nNodes% d \n", game, nodes);
    return 0;
}
