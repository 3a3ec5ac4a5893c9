#include "daemon/analysis/chart/view.h"

#include "daemon/analysis/profile/timeline.h"
#include "daemon/analysis/verdict/key.h"

bool view_open(const struct run *run, struct view *out)
{
    size_t parts;
    *out = (struct view){.run = run};
    return reel_make(run, EXCERPT_ALL, &out->pool, &out->reel) &&
           costs_of_total(&out->reel, ARM_BOTH, &out->pool, &out->total, &parts);
}

void view_close(struct view *view)
{
    pool_free(&view->pool);
}

static void narrow(struct slot_range *range, const int64_t *axis, size_t count, int64_t from,
                   int64_t to)
{
    size_t first = count_below(axis, count, from);
    size_t end = to == TIME_UNKNOWN ? count : count_below(axis, count, to);
    range->first = first > range->first ? first : range->first;
    range->end = end < range->end ? end : range->end;
    range->end = range->end > range->first ? range->end : range->first;
}

struct slot_range view_slots(const struct view *view, const struct view_part *part)
{
    const struct reel *reel = &view->reel;
    struct slot_range range = {0, reel->count};
    narrow(&range, reel->frames, reel->count, part->from_frame, part->to_frame);
    if (reel->starts_ns)
        narrow(&range, reel->starts_ns, reel->count, part->from_ns, part->to_ns);
    return range;
}

static void keep_range(struct costs *costs, struct slot_range range)
{
    while (costs->count > 0 && costs->slots[costs->count - 1] >= range.end)
        costs->count--;
    for (; costs->count > 0 && costs->slots[0] < range.first; costs->count--) {
        costs->slots++;
        costs->ns++;
    }
}

bool view_costs(const struct view *view, size_t series, const struct view_part *part,
                struct pool *pool, struct costs *out)
{
    const struct reel *reel = &view->reel;
    size_t parts;
    bool ok = true;
    if (series == VIEW_ABSENT || (part->arm == 1 && !reel->arms))
        *out = (struct costs){.calls = 1, .step_ns = 1};
    else if (series != VIEW_TOTAL)
        ok = costs_of_series(reel, &view->run->series[series], part->arm, pool, out);
    else if (part->arm != ARM_BOTH && reel->arms)
        ok = costs_of_total(reel, part->arm, pool, out, &parts);
    else
        *out = view->total;
    if (ok)
        keep_range(out, view_slots(view, part));
    return ok;
}

bool view_match(const struct run *like, size_t series, const struct run *run, struct pool *pool,
                size_t *out)
{
    *out = series;
    if (series == VIEW_TOTAL || run == like)
        return true;
    size_t used = pool->used;
    const uint64_t *wanted = keys_of_series(like, pool), *keys = keys_of_series(run, pool);
    if (!wanted || !keys)
        return false;
    *out = VIEW_ABSENT;
    for (size_t i = 0; i < run->series_count; i++)
        *out = keys[i] == wanted[series] ? i : *out;
    pool_rewind(pool, used);
    return true;
}
