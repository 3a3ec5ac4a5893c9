/* recall: the last few answers that were slow to make, so that going back to a page, or opening
 * the link that the command line printed, need not wait again. Any thread.
 *
 * `turn` is what store_turns gave before the answer's material was read. An answer is recalled
 * only for the same turn, so any write at all to the store retires it. */
#ifndef GEAR_RECALL_H
#define GEAR_RECALL_H
#include <jansson.h>
#include <pthread.h>
#include <stdint.h>

#include "common/buffer.h"

enum {
    RECALL_ANSWERS = 8,
};

struct recall {
    pthread_mutex_t mutex;
    struct recalled {
        uint64_t turn;
        struct buffer question;
        json_t *answer;
    } items[RECALL_ANSWERS];
    size_t next;
};

void recall_init(struct recall *recall);
void recall_destroy(struct recall *recall);

/* A question is any bytes. An answer is an object that is copied but whose members are shared, so
 * the caller may add to it but must not change them. recall_find gives NULL if it has none. */
json_t *recall_find(struct recall *recall, uint64_t turn, const void *question, size_t size);
void recall_keep(struct recall *recall, uint64_t turn, const void *question, size_t size,
                 json_t *answer);

#endif
