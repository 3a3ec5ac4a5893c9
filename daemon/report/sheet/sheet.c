#include "daemon/report/sheet/sheet.h"

#include <math.h>
#include <stdlib.h>

#include "common/names.h"
#include "daemon/report/sheet/wording.h"

enum rank {
    RANK_SAME,
    RANK_ASIDE, /* in doubt or on one side only, but with no say in the verdict */
    RANK_OPEN,
    RANK_ONE_SIDED,
    RANK_CHANGED_ASIDE,
    RANK_FASTER,
    RANK_SLOWER,
};

static bool is_gpu_work(const json_t *series)
{
    enum kind kind;
    struct error ignored;
    return kind_parse(member_text(series, "kind"), &kind, &ignored) && kind_is_gpu(kind);
}

static enum rank rank_of(const json_t *series)
{
    bool decides = member_is_true(series, "decides") && !member_is_true(series, "ignored");
    if (member_is(series, "verdict", "same"))
        return RANK_SAME;
    if (member_is(series, "verdict", "slower"))
        return decides ? RANK_SLOWER : RANK_CHANGED_ASIDE;
    if (member_is(series, "verdict", "faster"))
        return decides ? RANK_FASTER : RANK_CHANGED_ASIDE;
    if (member_is(series, "verdict", "added") || member_is(series, "verdict", "removed"))
        return is_gpu_work(series) ? RANK_ONE_SIDED : RANK_ASIDE;
    return decides ? RANK_OPEN : RANK_ASIDE;
}

/* Within a rank, the time gained or lost decides. */
static struct sheet_row make_row(const json_t *document, const json_t *series, size_t place)
{
    const double rank_ns = 1e12;
    enum rank rank = rank_of(series);
    double before = fmax(member_number(series, "baseline_ns"), 0);
    double after = fmax(member_number(series, "candidate_ns"), 0);
    double change = member_number(series, "change");
    double ns = rank == RANK_SAME ? after : isfinite(change) ? change * before : after - before;
    return (struct sheet_row){
        .series = series,
        .fails = rank == RANK_SLOWER && member_is(document, "verdict", "slower"),
        .notable = rank >= RANK_OPEN,
        .weight = rank * rank_ns + fmin(fabs(ns), rank_ns - 1),
        .place = place,
    };
}

static int by_weight(const void *left, const void *right)
{
    const struct sheet_row *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

bool sheet_open(const json_t *document, struct sheet_options options, struct sheet *out)
{
    const json_t *all = json_object_get(document, "series");
    const json_t *total = json_object_get(document, "total");
    size_t count = json_array_size(all), gpu_count = 0;
    *out = (struct sheet){
        .document = document,
        .options = options,
        .rows = calloc(count + 1, sizeof *out->rows),
        .omitted = (size_t)json_integer_value(json_object_get(document, "series_omitted")),
    };
    if (!out->rows)
        return false;
    if (member_is(document, "verdict", "incomparable")) { /* figures would pass for a result */
        out->omitted = 0;
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        const json_t *series = json_array_get(all, i);
        gpu_count += is_gpu_work(series);
        if (!member_is(series, "kind", "probe"))
            out->rows[out->row_count++] = make_row(document, series, i);
    }
    qsort(out->rows, out->row_count, sizeof *out->rows, by_weight);
    if (json_is_object(total) && gpu_count + out->omitted > 1)
        out->total = make_row(document, total, count);
    return true;
}

void sheet_close(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->row_count; i++)
        json_decref(sheet->rows[i].distribution);
    json_decref(sheet->total.distribution);
    free(sheet->rows);
    *sheet = (struct sheet){0};
}
