#include "clients/metal/counters.h"

#include <stdlib.h>
#include <string.h>

enum {
    AT_STAGE_BOUNDARY = 0,
    STORAGE_SHARED = 0,
    RANGES_PER_BUFFER = COUNTERS_PER_BUFFER / COUNTERS_PER_RANGE,
    REFUSALS_BETWEEN_TRIES = 1024,
    SLACK_NS = 100000, /* a buffer's times and its counters are not taken at the same points */
};

static id timestamp_set(id device)
{
    if (!RESPONDS(device, "supportsCounterSampling:") ||
        !SEND(BOOL, device, "supportsCounterSampling:", (ns_uint)AT_STAGE_BOUNDARY))
        return NULL;
    id sets = SEND(id, device, "counterSets");
    for (ns_uint i = 0; i < SEND(ns_uint, sets, "count"); i++) {
        id set = SEND(id, sets, "objectAtIndex:", i);
        if (strcmp(objc_text(SEND(id, set, "name")), "timestamp") == 0)
            return set;
    }
    return NULL;
}

void counters_init(struct counters *counters, id device)
{
    pthread_mutex_init(&counters->lock, NULL);
    counters->device = device;
    const char *wanted = getenv("SAMEGEAR_PASSES");
    id set = wanted && strcmp(wanted, "0") == 0 ? NULL : timestamp_set(device);
    if (!set)
        return;
    id descriptor = objc_make("MTLCounterSampleBufferDescriptor");
    id label = objc_string("samegear");
    SEND(void, descriptor, "setCounterSet:", set);
    SEND(void, descriptor, "setSampleCount:", (ns_uint)COUNTERS_PER_BUFFER);
    SEND(void, descriptor, "setStorageMode:", (ns_uint)STORAGE_SHARED);
    SEND(void, descriptor, "setLabel:", label);
    objc_drop(label);
    counters->descriptor = descriptor;
}

/* The oldest goes out first, so that a slot that is not written again holds a very old time. */
static void put_last(struct counters *counters, struct range *range)
{
    range->next = NULL;
    *(counters->oldest ? &counters->newest->next : &counters->oldest) = range;
    counters->newest = range;
}

static void grow(struct counters *counters)
{
    if (counters->buffer_count == COUNTERS_MAX_BUFFERS ||
        (counters->refusals && counters->refusals--))
        return;
    id error = NULL;
    id samples = SEND(id, counters->device,
                      "newCounterSampleBufferWithDescriptor:error:", counters->descriptor, &error);
    struct range *ranges = samples ? calloc(RANGES_PER_BUFFER, sizeof *ranges) : NULL;
    if (!ranges) {
        objc_drop(samples);
        counters->refusals = REFUSALS_BETWEEN_TRIES;
        return;
    }
    counters->buffers[counters->buffer_count++] = ranges;
    for (ns_uint i = 0; i < RANGES_PER_BUFFER; i++) {
        ranges[i].samples = samples;
        ranges[i].first = i * COUNTERS_PER_RANGE;
        put_last(counters, &ranges[i]);
    }
}

struct range *counters_borrow(struct counters *counters)
{
    pthread_mutex_lock(&counters->lock);
    if (!counters->oldest && !counters->given_up)
        grow(counters);
    struct range *range = counters->given_up ? NULL : counters->oldest;
    if (range) {
        counters->oldest = range->next;
        counters->lent++;
        range->used = 0;
    }
    pthread_mutex_unlock(&counters->lock);
    return range;
}

static bool free_if_given_up(struct counters *counters)
{
    if (!counters->given_up || counters->lent || !counters->buffer_count)
        return false;
    while (counters->buffer_count) {
        struct range *ranges = counters->buffers[--counters->buffer_count];
        objc_drop(ranges->samples);
        free(ranges);
    }
    counters->oldest = NULL;
    return true;
}

void counters_return(struct counters *counters, struct range *all)
{
    if (!all)
        return;
    pthread_mutex_lock(&counters->lock);
    for (struct range *next; all; all = next) {
        next = all->next;
        put_last(counters, all);
        counters->lent--;
    }
    free_if_given_up(counters);
    pthread_mutex_unlock(&counters->lock);
}

bool counters_give_up(struct counters *counters)
{
    pthread_mutex_lock(&counters->lock);
    counters->given_up = counters->buffer_count > 0 || counters->given_up;
    bool freed = free_if_given_up(counters);
    pthread_mutex_unlock(&counters->lock);
    return freed;
}

void counters_read(struct range *range, int64_t start_ns, int64_t end_ns)
{
    struct ns_range slots = {range->first, range->used};
    id data = SEND(id, range->samples, "resolveCounterRange:", slots);
    const char *bytes = SEND(const char *, data, "bytes");
    size_t count = bytes ? SEND(ns_uint, data, "length") / sizeof(uint64_t) : 0;
    for (size_t i = 0; i < range->used; i++) {
        uint64_t value = range->last[i];
        if (i < count)
            memcpy(&value, bytes + i * sizeof value, sizeof value);
        /* Slots cannot be cleared, and the error value, all ones, is negative here. */
        int64_t ns = (int64_t)value;
        bool is_new = value != range->last[i] && ns > 0;
        bool fits = ns >= start_ns - SLACK_NS && ns <= end_ns + SLACK_NS;
        range->stamps_ns[i] = is_new && fits ? ns : COUNTER_MISSING;
        range->last[i] = value;
    }
}
