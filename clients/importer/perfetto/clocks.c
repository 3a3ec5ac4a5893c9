#include "clients/importer/perfetto/clocks.h"

#include <stdlib.h>

#include "clients/importer/perfetto/proto.h"
#include "common/model.h"

enum {
    SNAPSHOT_CLOCK = 1,
    SNAPSHOT_PRIMARY = 2,
    CLOCK_ID = 1,
    CLOCK_TIMESTAMP = 2,
    CLOCK_INCREMENTAL = 3,
    CLOCK_UNIT_NS = 4,

    MAX_CLOCKS = 1000000,
    MAX_LINKS = 4000000,
};

/* Times are unsigned here, so that nonsense wraps around. The slices refuse it later. */
struct link {
    uint64_t from_ns, offset_ns;
};

struct perfetto_clock {
    uint64_t unit_ns;

    /* A shared clock is linked to the trace's, anew after each suspend or step. */
    struct link *links;
    size_t link_count;

    /* A sequence's own clock hangs on a shared one, or on the trace's if that is 0. */
    uint32_t anchor;
    uint64_t anchor_offset_ns;
    bool incremental;
    uint64_t latest;
};

struct moment {
    uint32_t id;
    uint64_t timestamp, unit_ns;
    bool incremental;
};

static struct perfetto_clock_id key_of(uint32_t sequence, uint32_t id)
{
    return (struct perfetto_clock_id){perfetto_clock_is_own(id) ? sequence : 0, id};
}

static struct perfetto_clock *find(const struct perfetto_clocks *clocks, uint32_t sequence,
                                   uint32_t id)
{
    struct perfetto_clock_id key = key_of(sequence, id);
    uint32_t index;
    return dictionary_find(&clocks->keys, DICTIONARY_KEY(key), &index) ? &clocks->items[index]
                                                                       : NULL;
}

static bool add(struct perfetto_clocks *clocks, struct perfetto_clock_id key,
                struct perfetto_clock **out, struct error *err)
{
    uint32_t index;
    if (!dictionary_add(&clocks->keys, DICTIONARY_KEY(key), &index, err))
        return false;
    if (index >= MAX_CLOCKS)
        return error_limit(err, "too many clocks; the limit is %d, so record for a shorter time",
                           MAX_CLOCKS);
    if (index == clocks->count && !ARRAY_PUSH(clocks->items, clocks->count))
        return error_memory(err);
    *out = &clocks->items[index];
    return true;
}

static bool take_moment(struct view *snapshot, struct moment *out)
{
    struct view bytes;
    struct proto clock;
    if (!proto_take_repeated(snapshot, SNAPSHOT_CLOCK, &bytes))
        return false;
    proto_open(&clock, bytes);
    uint64_t unit_ns = proto_number(&clock, CLOCK_UNIT_NS);
    *out = (struct moment){(uint32_t)proto_number(&clock, CLOCK_ID),
                           proto_number(&clock, CLOCK_TIMESTAMP), unit_ns ? unit_ns : 1,
                           proto_number(&clock, CLOCK_INCREMENTAL) != 0};
    return true;
}

/* The last link before the time, or else the first. */
static uint64_t offset_at(const struct perfetto_clock *clock, uint64_t time_ns)
{
    size_t low = 1, high = clock->link_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (clock->links[middle].from_ns <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return clock->links[low - 1].offset_ns;
}

static const struct perfetto_clock *find_linked(const struct perfetto_clocks *clocks, uint32_t id)
{
    const struct perfetto_clock *clock = find(clocks, 0, id);
    return clock && clock->link_count > 0 ? clock : NULL;
}

/* The snapshot's shared clock that is nearest to the trace's. Its id is 0 if there is none. */
static struct moment find_anchor(const struct perfetto_clocks *clocks, struct view snapshot,
                                 uint32_t wanted)
{
    struct moment best = {0};
    int best_rank = 0;
    for (struct moment moment; take_moment(&snapshot, &moment);) {
        int rank = moment.id == wanted ? 3 : find_linked(clocks, moment.id) ? 2 : 1;
        if (moment.id != 0 && !perfetto_clock_is_own(moment.id) && rank > best_rank) {
            best = moment;
            best_rank = rank;
        }
    }
    return best;
}

static bool add_link(struct perfetto_clocks *clocks, struct perfetto_clock *clock, struct link link,
                     struct error *err)
{
    if (clock->link_count > 0 && link.from_ns <= clock->links[clock->link_count - 1].from_ns)
        return true;
    if (++clocks->link_count > MAX_LINKS)
        return error_limit(err,
                           "too many clock readings in snapshots; the limit is %d, so "
                           "record for a shorter time",
                           MAX_LINKS);
    struct link *added = ARRAY_PUSH(clock->links, clock->link_count);
    if (added)
        *added = link;
    return added || error_memory(err);
}

static bool note(struct perfetto_clocks *clocks, uint32_t sequence, struct moment moment,
                 struct moment anchor, struct error *err)
{
    struct perfetto_clock *clock;
    if (!add(clocks, key_of(sequence, moment.id), &clock, err))
        return false;
    uint64_t time_ns = moment.timestamp * moment.unit_ns;
    uint64_t anchor_ns = anchor.id ? anchor.timestamp * anchor.unit_ns : time_ns;
    clock->unit_ns = moment.unit_ns;
    clock->anchor = anchor.id;
    clock->anchor_offset_ns = anchor_ns - time_ns;
    clock->incremental = moment.incremental;
    clock->latest = moment.timestamp;
    const struct perfetto_clock *linked = find_linked(clocks, anchor.id);
    if (perfetto_clock_is_own(moment.id) || moment.id == anchor.id ||
        (anchor.id != clocks->main && !linked))
        return true;
    uint64_t offset_ns = clock->anchor_offset_ns + (linked ? offset_at(linked, anchor_ns) : 0);
    return add_link(clocks, clock, (struct link){time_ns, offset_ns}, err);
}

bool perfetto_clocks_snapshot(struct perfetto_clocks *clocks, uint32_t sequence,
                              struct view snapshot, struct error *err)
{
    if (!clocks->primary)
        clocks->primary = (uint32_t)proto_number_in(snapshot, SNAPSHOT_PRIMARY);
    uint32_t wanted = clocks->main ? clocks->main : perfetto_clocks_default(clocks);
    struct moment anchor = find_anchor(clocks, snapshot, wanted);
    clocks->main = clocks->main ? clocks->main : anchor.id;
    for (struct moment moment; take_moment(&snapshot, &moment);) {
        if (!note(clocks, sequence, moment, anchor, err))
            return false;
    }
    return true;
}

uint64_t perfetto_clocks_advance(struct perfetto_clocks *clocks, struct perfetto_clock_id id,
                                 uint64_t timestamp)
{
    struct perfetto_clock *clock =
        perfetto_clock_is_own(id.id) ? find(clocks, id.sequence, id.id) : NULL;
    if (!clock || !clock->incremental)
        return timestamp;
    clock->latest += timestamp;
    return clock->latest;
}

/* Custom clocks, whose ids are large, share the last bit. */
static uint64_t untied_bit(uint32_t id)
{
    return UINT64_C(1) << (id < 63 ? id : 63);
}

/* Once a time has been taken as it stood, a late link would tear begins from their ends. */
static uint64_t from_shared(struct perfetto_clocks *clocks, uint32_t id, uint64_t time_ns)
{
    clocks->main = clocks->main ? clocks->main : id;
    if (id == 0 || id == clocks->main)
        return time_ns;
    const struct perfetto_clock *clock =
        clocks->untied & untied_bit(id) ? NULL : find_linked(clocks, id);
    if (clock)
        return time_ns + offset_at(clock, time_ns);
    clocks->untied |= untied_bit(id);
    clocks->untied_count++;
    return time_ns;
}

bool perfetto_clocks_convert(struct perfetto_clocks *clocks, struct perfetto_clock_id id,
                             uint64_t timestamp, int64_t *time_ns)
{
    const struct perfetto_clock *clock = find(clocks, id.sequence, id.id);
    uint64_t scaled = clock ? timestamp * clock->unit_ns : timestamp;
    if (!perfetto_clock_is_own(id.id))
        *time_ns = (int64_t)from_shared(clocks, id.id, scaled);
    else if (clock)
        *time_ns = (int64_t)from_shared(clocks, clock->anchor, scaled + clock->anchor_offset_ns);
    return clock || !perfetto_clock_is_own(id.id);
}

int64_t perfetto_clocks_unix_offset(const struct perfetto_clocks *clocks)
{
    const struct perfetto_clock *clock = find_linked(clocks, PERFETTO_REALTIME);
    if (clocks->main == PERFETTO_REALTIME)
        return 0;
    return clock ? (int64_t)(0 - clock->links[0].offset_ns) : TIME_UNKNOWN;
}

void perfetto_clocks_free(struct perfetto_clocks *clocks)
{
    for (size_t i = 0; i < clocks->count; i++)
        free(clocks->items[i].links);
    free(clocks->items);
    dictionary_free(&clocks->keys);
}
