/* queue: carries entries from any number of the host's threads to the one thread that sends them.
 *
 * Entries go into lanes, which are chains of blocks from one bounded pool. A thread claims a lane
 * for one push. If it finds the lane claimed it moves to the next and stays there, so threads that
 * record at the same time soon have a lane each. Nothing belongs to a thread: there is no
 * thread-local storage to allocate in a loaded library, and nothing to give back at its exit. */
#ifndef GEAR_QUEUE_H
#define GEAR_QUEUE_H
#include <stddef.h>
#include <stdint.h>

enum {
    QUEUE_LANES = 64,
};

enum entry_type {
    ENTRY_SPAN,
    ENTRY_FRAME,
    ENTRY_READING,
};

/* What the host gave, unchecked. */
struct entry {
    int64_t start_ns;
    union {
        int64_t duration_ns;
        double value; /* of a reading */
    };
    int64_t frame;
    uint32_t subject; /* the series, or a reading's field */
    uint16_t type;    /* enum entry_type */
    uint16_t arm;     /* enum gear_arm */
};

struct queue_counts {
    uint64_t pushed, dropped; /* every queue_push adds to one of these */
};

struct queue;

/* Holds at least `capacity` entries, in memory that is not touched until it is needed.
 * NULL when out of memory. */
struct queue *queue_new(size_t capacity);
void queue_free(struct queue *queue); /* accepts NULL */

/* From any thread or signal handler. With no room it drops the entry and counts it. */
void queue_push(struct queue *queue, const struct entry *entry);
struct queue_counts queue_counts(const struct queue *queue);

/* For the reading thread alone. queue_mark notes what has been pushed so far, and queue_take gives
 * only that, so a reader gets to the end however fast the writers are. It has reached the mark
 * when it returns less than `most`. */
void queue_mark(struct queue *queue);
size_t queue_take(struct queue *queue, struct entry *out, size_t most);

#endif
