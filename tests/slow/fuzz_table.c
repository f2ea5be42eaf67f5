/* Scan random text in buffers of the exact size, and print how many cells of each kind it had. */
#include "motion/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    static const char *const pieces[] = {
        "1",  "25", ".", ",", ";", " ", "\t",  "\n",      "\r",      "\"",
        "\"", "(",  ")", "[", "]", "-", "e",   "#",       "#N/A",    "NaN",
        "x",  "+",  "/", "0", ",", ",", "inf", "(1, 2, ", "(1,2,3)", "638423062786905620"};
    long seen[LT_TEXT + 1] = {0};
    srand(1);
    for (int round = 0; round < 300000; round++) {
        char made[1024] = "";
        for (int count = 1 + rand() % 30; count > 0; count--) {
            strcat(made, pieces[(size_t)rand() % (sizeof pieces / sizeof *pieces)]);
        }
        size_t size = strlen(made), planes = rand() % 2 ? 4 : 1;
        size_t columns = 1 + (size_t)rand() % 4, capacity = 1 + (size_t)rand() % 4;
        char *text = memcpy(malloc(size), made, size);
        lt_cells out = {",; \t"[rand() % 4],
                        ".,"[rand() % 2],
                        planes,
                        columns,
                        capacity,
                        malloc(planes *columns *capacity *sizeof(double)),
                        malloc(columns *capacity),
                        malloc(capacity *sizeof(int64_t)),
                        malloc(capacity *sizeof(int64_t))};
        size_t rows = lt_scan_table(text, 0, size, &out);
        for (size_t i = 0; i < columns * rows; i++) {
            seen[out.kinds[i / rows * capacity + i % rows]]++;
        }
        free(text), free(out.values), free(out.kinds), free(out.starts), free(out.counts);
    }
    for (int kind = 0; kind <= LT_TEXT; kind++) {
        printf("%ld\n", seen[kind]);
    }
    return 0;
}
