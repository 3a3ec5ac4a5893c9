#include <stdlib.h>

#include "clients/importer/trace/sending.h"

enum {
    FEW_MARKS = 16
};

static inline int64_t length_of(const struct mark *mark)
{
    return mark->phase == MARK_COMPLETE ? mark->value : -1;
}

static inline bool precedes(const struct mark *one, const struct mark *other, enum mark_order order)
{
    if (order == BY_GROUP && one->value != other->value)
        return one->value < other->value;
    if (one->start_ns != other->start_ns)
        return one->start_ns < other->start_ns;
    if (order == BY_NESTING && length_of(one) != length_of(other))
        return length_of(one) > length_of(other);
    return one->order < other->order;
}

/* Gives up, leaving the marks in some order, once it has moved them `budget` places in all. */
static bool insertion_sort(struct marks marks, enum mark_order order, size_t budget)
{
    for (size_t i = 1; i < marks.count; i++) {
        struct mark mark = marks.items[i];
        size_t at = i;
        for (; at > 0 && precedes(&mark, &marks.items[at - 1], order); at--)
            marks.items[at] = marks.items[at - 1];
        marks.items[at] = mark;
        if (i - at > budget)
            return false;
        budget -= i - at;
    }
    return true;
}

/* Returns the size of the lower part. No two marks are equal, as `order` differs. */
static size_t partition(struct marks marks, enum mark_order order, uint64_t *random)
{
    *random = *random * UINT64_C(6364136223846793005) + 1;
    struct mark pivot = marks.items[(*random >> 32) % marks.count];
    for (size_t low = 0, high = marks.count - 1;;) {
        while (precedes(&marks.items[low], &pivot, order))
            low++;
        while (precedes(&pivot, &marks.items[high], order))
            high--;
        if (low >= high)
            return low;
        struct mark swapped = marks.items[low];
        marks.items[low++] = marks.items[high];
        marks.items[high--] = swapped;
    }
}

static void quick_sort(struct marks marks, enum mark_order order, uint64_t *random)
{
    while (marks.count > FEW_MARKS) {
        size_t size = partition(marks, order, random);
        struct marks lower = {marks.items, size}, upper = {marks.items + size, marks.count - size};
        quick_sort(size < upper.count ? lower : upper, order, random);
        marks = size < upper.count ? upper : lower;
    }
    insertion_sort(marks, order, SIZE_MAX);
}

void marks_sort(struct marks marks, enum mark_order order)
{
    uint64_t random = 1;
    if (!insertion_sort(marks, order, marks.count)) /* most tracks are nearly in order */
        quick_sort(marks, order, &random);
}

/* The begins that wait for their ends, innermost last. */
struct open_marks {
    uint32_t *indexes;
    size_t count;
};

static bool closes(const struct slice_style *end, const struct slice_style *begin)
{
    return (!end->name || end->name == begin->name) &&
           (!end->category || !begin->category || end->category == begin->category);
}

static bool complete(struct trace *trace, struct mark *begin, const struct mark *end,
                     struct error *err)
{
    struct slice_style style = trace->styles[begin->style];
    uint32_t late_label = style.label ? 0 : trace->styles[end->style].label;
    begin->phase = MARK_COMPLETE;
    begin->value = end->start_ns - begin->start_ns;
    style.label = late_label;
    return !late_label || trace_style(trace, style, &begin->style, err);
}

static bool close_one(struct trace *trace, struct marks marks, struct open_marks *open,
                      const struct mark *end, struct error *err)
{
    for (size_t i = open->count; i-- > 0 && open->count - i <= MODEL_MAX_DEPTH;) {
        struct mark *begin = &marks.items[open->indexes[i]];
        if (!closes(&trace->styles[end->style], &trace->styles[begin->style]))
            continue;
        memmove(&open->indexes[i], &open->indexes[i + 1], (--open->count - i) * sizeof(uint32_t));
        return complete(trace, begin, end, err);
    }
    builder_tally(trace->import->builder, "Skipped ends of slices that never began", 1);
    return true;
}

static bool match_ends(struct trace *trace, struct marks marks, size_t begin_count,
                       struct error *err)
{
    struct open_marks open = {.indexes = malloc((begin_count + 1) * sizeof *open.indexes)};
    bool ok = open.indexes || error_memory(err);
    for (uint32_t i = 0; ok && i < marks.count; i++) {
        if (marks.items[i].phase == MARK_BEGIN)
            open.indexes[open.count++] = i;
        else if (marks.items[i].phase == MARK_END)
            ok = close_one(trace, marks, &open, &marks.items[i], err);
    }
    if (open.count > 0)
        builder_tally(trace->import->builder, TRACE_UNFINISHED, (int64_t)open.count);
    free(open.indexes);
    return ok;
}

static bool is_half(const struct mark *mark)
{
    return mark->phase == MARK_BEGIN || mark->phase == MARK_END;
}

bool marks_pair(struct trace *trace, struct marks *marks, struct error *err)
{
    size_t halves = 0, kept = 0;
    for (size_t i = 0; i < marks->count; i++)
        halves += is_half(&marks->items[i]);
    if (halves > 0) {
        marks_sort(*marks, BY_TIME);
        if (!match_ends(trace, *marks, halves, err))
            return false;
        for (size_t i = 0; i < marks->count; i++) {
            if (!is_half(&marks->items[i]))
                marks->items[kept++] = marks->items[i];
        }
        marks->count = kept;
    }
    marks_sort(*marks, BY_NESTING);
    return true;
}

bool trace_pair(struct trace *trace, struct error *err)
{
    for (size_t i = 0; i < trace->track_count; i++) {
        if (!marks_pair(trace, &trace->tracks[i].marks, err))
            return false;
    }
    return true;
}
