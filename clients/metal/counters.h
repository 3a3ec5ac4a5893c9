/* counters: a device's timestamp slots, lent to command buffers in small ranges. Any thread,
 * inside an autorelease pool. */
#ifndef GEAR_METAL_COUNTERS_H
#define GEAR_METAL_COUNTERS_H
#include <pthread.h>

#include "clients/metal/objc.h"

enum {
    COUNTERS_MAX_BUFFERS = 4, /* of about 32 that the whole process may have */
    COUNTERS_PER_BUFFER = 4096,
    COUNTERS_PER_RANGE = 32,
};

struct range {
    struct range *next; /* the borrower's to use */
    id samples;         /* the MTLCounterSampleBuffer */
    ns_uint first, used;
    uint64_t last[COUNTERS_PER_RANGE]; /* what each slot held when it was last read */
    int64_t stamps_ns[COUNTERS_PER_RANGE];
};

struct counters {
    id device;
    id descriptor; /* NULL if passes are not timed on this device */

    pthread_mutex_t lock; /* guards the rest */
    struct range *buffers[COUNTERS_MAX_BUFFERS];
    size_t buffer_count, lent;
    struct range *oldest, *newest; /* those not lent */
    unsigned refusals;             /* still to come before the device is asked again */
    bool given_up;
};

#define COUNTER_MISSING INT64_C(-1)

void counters_init(struct counters *counters, id device);

struct range *counters_borrow(struct counters *counters);           /* NULL if none is left */
void counters_return(struct counters *counters, struct range *all); /* a list; accepts NULL */

/* After completion, fills the used `stamps_ns`. One that the GPU did not write between the two
 * times is COUNTER_MISSING. */
void counters_read(struct range *range, int64_t start_ns, int64_t end_ns);

/* Stops lending for good. True if that freed sample buffers; else they go with the last range. */
bool counters_give_up(struct counters *counters);

#endif
