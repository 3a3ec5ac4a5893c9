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
    uint64_t pushed, dropped;
};

struct queue;

/* Holds at least `capacity` entries, in memory that is not touched until it is needed.
 * NULL when out of memory. */
struct queue *queue_new(size_t capacity);
void queue_free(struct queue *queue); /* accepts NULL */

/* A place in a lane. An entry built on the stack and copied in would stall on its own stores. */
struct slot {
    struct entry *entry;
    struct lane *lane;
};

/* From any thread or signal handler: reserve, fill in the entry, push. With no room the entry is
 * NULL, the drop is counted, and there is nothing to push. */
struct slot queue_reserve(struct queue *queue);
void queue_push(struct slot slot);

struct queue_counts queue_counts(const struct queue *queue);

/* For the reading thread alone. queue_mark notes what has been pushed so far, and queue_take gives
 * only that, so a reader gets to the end however fast the writers are. It has reached the mark
 * when it returns less than `most`. */
void queue_mark(struct queue *queue);
size_t queue_take(struct queue *queue, struct entry *out, size_t most);

#endif
