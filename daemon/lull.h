/* lull: makes one call, on a thread of its own, each time that work has stopped for a while.
 * After that call the thread sleeps until there is work again. Any thread. */
#ifndef GEAR_LULL_H
#define GEAR_LULL_H
#include "common/error.h"

struct lull;
struct lull_options {
    int quiet_ms; /* the call comes between once and twice this long after the last work */
    void (*call)(void *context);
    void *context;
};

bool lull_open(const struct lull_options *options, struct lull **out, struct error *err);
void lull_close(struct lull *lull); /* waits for a call that is under way; accepts NULL */

void lull_note_work(struct lull *lull);

#endif
