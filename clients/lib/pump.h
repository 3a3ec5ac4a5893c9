/* pump: moves one writer's run from the queue and the catalog to a transport, and decides when a
 * batch is worth sending. It has no thread and never sleeps. Use from one thread at a time. */
#ifndef GEAR_PUMP_H
#define GEAR_PUMP_H
#include "clients/lib/catalog.h"
#include "clients/lib/queue.h"
#include "clients/lib/transport.h"

struct pump_options {
    struct queue *queue; /* these three must outlive the pump */
    struct catalog *catalog;
    struct transport *transport;
    size_t queue_capacity;
    uint64_t run;
    int64_t origin_ns, origin_unix_ns; /* the run's start, on the host's clock and the wall's */
};

/* What the host is waiting for. */
struct pump_demand {
    uint64_t flushes; /* how many it has asked for in all */
    bool end;         /* it has stopped recording */
};

struct pump_progress {
    uint64_t stored, rejected; /* entries */
    uint64_t flushes;          /* of those asked for, how many are complete */
    bool ended;                /* the end record is stored */
    bool connected, absent;    /* as the transport says */
    struct link_delay delay;   /* likewise */
    int rest_ms;               /* how long the next step can wait, unless the demand changes */
};

struct pump;

struct pump *pump_new(const struct pump_options *options); /* NULL when out of memory */
void pump_free(struct pump *pump);                         /* accepts NULL */

/* Does a few milliseconds' work at most. It fills *out even when it fails, which is for good. */
bool pump_step(struct pump *pump, struct pump_demand demand, struct pump_progress *out,
               struct error *err);

#endif
