/* recall: the last few answers that were slow to make, so that going back to a page, or opening
 * the link that the command line printed, need not wait again. Any thread.
 *
 * A question names all that its answer was made from, so an answer never goes stale, and writes to
 * other runs do not retire it. */
#ifndef GEAR_RECALL_H
#define GEAR_RECALL_H
#include <jansson.h>
#include <pthread.h>

#include "daemon/analysis/run.h"

enum {
    RECALL_ANSWERS = 32,
    RECALL_LEAST_SAMPLES = 100000, /* an answer about fewer is quick to make again */
};

struct recall {
    pthread_mutex_t mutex;
    struct recalled {
        struct buffer question;
        json_t *answer;
    } items[RECALL_ANSWERS];
    size_t next;
};

void recall_init(struct recall *recall);
void recall_destroy(struct recall *recall);

/* A question is any bytes. An answer is an object that is copied but whose members are shared, so
 * the caller may add to it but must not change them. recall_find gives NULL if it has none. */
json_t *recall_find(struct recall *recall, const struct buffer *question);
void recall_keep(struct recall *recall, const struct buffer *question, json_t *answer);

/* Adds this version of a run to a question. */
void recall_name_run(const struct run_head *head, struct buffer *question);

#endif
