/* overflow: bounds the memory that samples and their analysis take. What does not fit lies in
 * nameless files beside the database, whose pages the system can write out and take back. So a
 * run of any size gives the same results, only more slowly. */
#ifndef GEAR_OVERFLOW_H
#define GEAR_OVERFLOW_H
#include "daemon/store/store.h"

enum {
    OVERFLOW_HEAP_BYTES = 768 << 20,
    OVERFLOW_UNASKED_BYTES = 24 << 20, /* for work that nobody waits for */
};

/* Call these while no analysis runs. The store is borrowed in between. */
void overflow_begin(struct store *store);
void overflow_end(void);

#endif
