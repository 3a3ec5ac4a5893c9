/* queue: carries entries from any number of the host's threads to the one thread that sends them.
 *
 * Entries go into lanes, which are chains of blocks from one bounded pool. A thread finds a lane of
 * its own in a table of thread ids, so there is no thread-local storage, which a loaded library
 * would have to allocate. Nothing happens at its exit: the next thread with that id inherits the
 * lane. Threads that find the table crowded claim a shared lane for each push, or pass it over. */
#ifndef GEAR_QUEUE_H
#define GEAR_QUEUE_H
#include <stddef.h>
#include <stdint.h>

enum {
    QUEUE_OWNED_LANES = 64,
    QUEUE_SHARED_LANES = 32,
    QUEUE_LANES = QUEUE_OWNED_LANES + QUEUE_SHARED_LANES,
};

enum entry_type {
    ENTRY_SPAN,
    ENTRY_FRAME,
    ENTRY_READING,
};

struct entry_label {
    uint32_t subject; /* the series, or a reading's field */
    uint16_t type;    /* enum entry_type */
    uint16_t arm;     /* enum gear_arm */
};

/* What the host gave, unchecked. */
struct entry {
    struct entry_label label;
    int64_t frame, start_ns;
    union {
        int64_t duration_ns;
        double value; /* of a reading */
    };
};

struct queue_counts {
    uint64_t pushed, dropped;
};

struct queue;

/* Holds at least `capacity` entries, in memory that is not touched until it is needed.
 * NULL when out of memory. */
struct queue *queue_new(size_t capacity);
void queue_free(struct queue *queue); /* accepts NULL */

/* From any thread or signal handler. With no room it drops the entry and counts it. The parts come
 * in registers, since copying a whole entry from the stack would stall on its fresh stores. */
void queue_push(struct queue *queue, struct entry_label label, int64_t frame, int64_t start_ns,
                int64_t duration_ns);
struct queue_counts queue_counts(const struct queue *queue);

/* For the reading thread alone. queue_mark notes what has been pushed so far, and queue_take gives
 * only that, so a reader gets to the end however fast the writers are. It has reached the mark
 * when it returns less than `most`. */
void queue_mark(struct queue *queue);
size_t queue_take(struct queue *queue, struct entry *out, size_t most);

#endif
