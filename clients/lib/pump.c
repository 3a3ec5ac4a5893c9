/* The work goes in rounds. A round marks the queue, packs everything before the mark, and may then
 * ship the batch although it is not full. Batches that fill up go out by themselves. */
#include "clients/lib/pump.h"

#include <stdlib.h>
#include <string.h>

#include "clients/lib/packer.h"
#include "common/buffer.h"
#include "common/system.h"
#include "common/units.h"

/* Each live batch costs the daemon a sync. With IDLE_REST_MS, this is how stale a run can look. */
#define SHIP_EVERY_NS (100 * NS_PER_MS)
/* How long a burst keeps the pump alert for more. */
#define ALERT_NS (100 * NS_PER_MS)
enum {
    IDLE_REST_MS = 25,
    ALERT_REST_MS = 1,
    /* A daemon that is this many batches behind is better served by fewer and fuller ones. */
    MOST_BEHIND = 4,
};

/* What it will mean when a batch is stored. */
struct receipt {
    uint32_t sequence;
    uint64_t entries; /* in it and all before it */
};

struct pump {
    struct pump_options options;
    struct batcher batcher;
    struct packer *packer;
    struct transport_state transport;
    struct buffer receipts; /* of the batches that are not stored yet, oldest first */
    struct error *err;      /* the current step's, for the batcher's sink */
    uint64_t stored;

    bool in_round, ship_round;
    int64_t shipped_at_ns, busy_at_ns;

    /* A demand is served by the next round, and met once that round's last batch is stored. */
    struct pump_demand serving, shipped, met;
    uint32_t shipped_sequence;
};

static bool send_batch(void *context, const uint8_t *batch, size_t size)
{
    struct pump *pump = context;
    struct receipt receipt = {pump->batcher.sequence + 1, packer_counts(pump->packer).packed};
    buffer_append(&pump->receipts, &receipt, sizeof receipt);
    if (pump->receipts.failed)
        return error_memory(pump->err);
    return pump->options.transport->send(pump->options.transport->self, batch, size, pump->err);
}

struct pump *pump_new(const struct pump_options *options)
{
    struct pump *pump = calloc(1, sizeof *pump);
    if (!pump)
        return NULL;
    pump->options = *options;
    pump->batcher = (struct batcher){
        .memory = malloc(WIRE_MAX_MESSAGE_BYTES),
        .run = options->run,
        .writer = system_random_id(),
        .sink = send_batch,
        .context = pump,
    };
    pump->packer = packer_new(&(struct packer_options){options->queue, options->catalog,
                                                       &pump->batcher, options->origin_ns});
    struct record clock = {.type = RECORD_CLOCK, .origin_unix_ns = options->origin_unix_ns};
    if (!pump->batcher.memory || !pump->packer || !batcher_add(&pump->batcher, &clock)) {
        pump_free(pump);
        return NULL;
    }
    return pump;
}

void pump_free(struct pump *pump)
{
    if (!pump)
        return;
    packer_free(pump->packer);
    free(pump->batcher.memory);
    buffer_free(&pump->receipts);
    free(pump);
}

static bool same_demand(struct pump_demand one, struct pump_demand other)
{
    return one.flushes == other.flushes && one.end == other.end;
}

static uint32_t batches_behind(const struct pump *pump)
{
    return pump->batcher.sequence - pump->transport.stored;
}

static bool is_busy(const struct pump *pump)
{
    uint64_t waiting = queue_counts(pump->options.queue).pushed - packer_counts(pump->packer).taken;
    return waiting >= PACKER_SLICE_ENTRIES || waiting >= pump->options.queue_capacity / 4;
}

static bool should_ship(const struct pump *pump, struct pump_demand demand, int64_t now_ns)
{
    if (!pump->transport.connected)
        return false;
    /* One flush at a time, or a host that asks faster than the daemon answers would starve. */
    if (!same_demand(demand, pump->shipped) && same_demand(pump->shipped, pump->met))
        return true;
    return now_ns - pump->shipped_at_ns >= SHIP_EVERY_NS && batches_behind(pump) < MOST_BEHIND;
}

static void consider_round(struct pump *pump, struct pump_demand demand)
{
    int64_t now_ns = system_monotonic_ns();
    bool busy = is_busy(pump);
    pump->ship_round = should_ship(pump, demand, now_ns);
    pump->in_round = busy || pump->ship_round;
    if (busy)
        pump->busy_at_ns = now_ns;
    if (pump->ship_round)
        pump->shipped_at_ns = now_ns;
    if (pump->in_round) {
        pump->serving = demand;
        queue_mark(pump->options.queue);
    }
}

static bool ship(struct pump *pump)
{
    bool serve =
        !same_demand(pump->serving, pump->shipped) && same_demand(pump->shipped, pump->met);
    struct record end = {.type = RECORD_END, .outcome = OUTCOME_COMPLETE};
    if ((serve && pump->serving.end && !batcher_add(&pump->batcher, &end)) ||
        !batcher_flush(&pump->batcher))
        return false;
    if (serve) {
        pump->shipped = pump->serving;
        pump->shipped_sequence = pump->batcher.sequence;
    }
    return true;
}

static bool pack(struct pump *pump, struct pump_demand demand, struct error *err)
{
    if (pump->transport.full || pump->shipped.end)
        return true;
    if (!pump->in_round)
        consider_round(pump, demand);
    if (!pump->in_round)
        return true;
    bool done;
    if (!packer_pack(pump->packer, &done, err))
        return false;
    pump->in_round = !done;
    return !done || !pump->ship_round || ship(pump);
}

static void redeem_receipts(struct pump *pump)
{
    struct buffer *receipts = &pump->receipts;
    for (struct receipt oldest; receipts->size > 0;) {
        memcpy(&oldest, receipts->bytes, sizeof oldest);
        if (oldest.sequence > pump->transport.stored)
            break;
        pump->stored = oldest.entries;
        receipts->size -= sizeof oldest;
        memmove(receipts->bytes, receipts->bytes + sizeof oldest, receipts->size);
    }
    if (pump->transport.stored >= pump->shipped_sequence)
        pump->met = pump->shipped;
}

static int rest_ms(const struct pump *pump, struct pump_demand demand)
{
    bool can_work = !pump->transport.full && !pump->shipped.end;
    if (can_work && (pump->in_round || is_busy(pump)))
        return 0;
    bool alert = system_monotonic_ns() - pump->busy_at_ns < ALERT_NS;
    bool awaited = !same_demand(demand, pump->met) && (pump->transport.connected || demand.end);
    bool held_up = pump->transport.full && pump->transport.connected;
    return alert || awaited || held_up ? ALERT_REST_MS : IDLE_REST_MS;
}

static bool poll_transport(struct pump *pump, struct error *err)
{
    return pump->options.transport->poll(pump->options.transport->self, &pump->transport, err);
}

bool pump_step(struct pump *pump, struct pump_demand demand, struct pump_progress *out,
               struct error *err)
{
    pump->err = err;
    uint32_t sequence = pump->batcher.sequence;
    bool ok = poll_transport(pump, err) && pack(pump, demand, err) &&
              (pump->batcher.sequence == sequence || poll_transport(pump, err));
    redeem_receipts(pump);
    *out = (struct pump_progress){
        .stored = pump->stored,
        .rejected = packer_counts(pump->packer).rejected,
        .flushes = pump->met.flushes,
        .ended = pump->met.end,
        .connected = pump->transport.connected,
        .delay = pump->transport.delay,
        .absent = pump->transport.absent,
        .rest_ms = rest_ms(pump, demand),
    };
    return ok;
}
