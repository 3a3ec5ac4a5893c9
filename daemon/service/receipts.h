/* receipts: remembers which run each Idempotency-Key made, so that a retry makes no second one.
 * Any thread.
 *
 * A receipt is written before the first batch of its run, and counts only once that run is whole.
 * So wherever a crash falls, a retry finds either the run or nothing. */
#ifndef GEAR_RECEIPTS_H
#define GEAR_RECEIPTS_H
#include <pthread.h>

#include "common/fields.h"
#include "daemon/store/store.h"

enum {
    RECEIPT_MAX_KEY_BYTES = 255,
};

struct receipt {
    const char *key;         /* borrowed */
    uint8_t fingerprint[32]; /* of the file and its settings */
    struct receipt *next;    /* among those that are held */
};

/* The keys of the posts under way. */
struct receipts {
    pthread_mutex_t mutex;
    pthread_cond_t released;
    struct receipt *held;
};

void receipts_init(struct receipts *receipts);
void receipts_destroy(struct receipts *receipts);

/* Checks the key, and reads the whole file. */
bool receipt_make(const char *key, int fd, const struct setting *settings, size_t count,
                  struct receipt *out, struct error *err);

/* Waits until no other post has the same key. Find and write only while holding it. */
void receipts_hold(struct receipts *receipts, struct receipt *receipt);
void receipts_release(struct receipts *receipts, const struct receipt *receipt);

/* *run is 0 if the key has made no run. It is ERROR_CONFLICT if it made one of other input. */
bool receipt_find(struct store *store, const struct receipt *receipt, uint64_t *run,
                  struct error *err);
bool receipt_write(struct store *store, const struct receipt *receipt, uint64_t run,
                   struct error *err);

#endif
