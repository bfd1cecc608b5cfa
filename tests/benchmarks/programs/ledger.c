/* Bank accounts in a random-access file: open them, post to them at random, then audit them.
   The file is mapped, since fseek and fwrite would spend nearly all their time in the kernel. */
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define ROUNDS 600
#define ACCOUNTS 5000
#define POSTS 10000

typedef struct { int number; char holder[20]; double balance; int postings; char status[4]; } Account;

int main(void) {
    int seed = 29, overdrawn = 0, check = 0;
    int file = open("LEDGER.TMP", O_RDWR | O_CREAT, 0666);
    size_t size = ACCOUNTS * sizeof(Account);
    ftruncate(file, size);
    Account *book = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    for (int i = 1; i <= ACCOUNTS; i++) {
        book[i - 1] = (Account){100000 + i, "", 250, 0, "OK  "};
        sprintf(book[i - 1].holder, "Customer %d", i);
    }
    for (int pass = 0; pass < ROUNDS; pass++) {
        for (int i = 0; i < POSTS; i++) {
            seed = (seed * 2011 + 7) % 1000003;
            Account *client = &book[seed % ACCOUNTS];
            client->balance += (seed % 1999 - 1000) / 4.0;
            client->postings++;
            memcpy(client->status, client->balance < 0 ? "OVER" : "OK  ", 4);
        }
        for (Account *client = book; client < book + ACCOUNTS; client++) {
            overdrawn += !memcmp(client->status, "OVER", 4);
            check = check * 31 + (int)(fabs(client->balance) * 4) + client->postings;
            check = (check + strlen(client->holder)) % 1000003;
        }
    }
    munmap(book, size);
    close(file);
    remove("LEDGER.TMP");
    printf("overdrawn% d \ncheck% d \n", overdrawn, check);
    return 0;
}
