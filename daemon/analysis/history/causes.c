#include "daemon/analysis/history/causes.h"

#include <math.h>
#include <string.h>

#include "daemon/analysis/verdict/change.h"
#include "daemon/analysis/verdict/result.h"

enum {
    LASTING = 4, /* commits; fewer would often agree by chance in a pool of hosts */
};

static bool is_part_of(const struct run *outline, const struct strand *part,
                       const struct strand *whole)
{
    if (part->series == CHRONICLE_TOTAL)
        return false;
    const struct series *all = outline->series;
    enum kind kind = all[part->series].kind;
    if (whole->series == CHRONICLE_TOTAL)
        return kind_is_gpu(kind);
    if (all[whole->series].kind == KIND_FRAME) /* it may wait for any work */
        return kind != KIND_FRAME;
    size_t above = all[part->series].parent;
    while (above != SERIES_NO_PARENT && above != whole->series)
        above = all[above].parent;
    return above == whole->series && kind_holds(all[above].kind, kind);
}

static bool is_looser_part(const struct run *outline, const struct strand *part,
                           const struct strand *whole)
{
    return (part->ignored || part->threshold > whole->threshold) &&
           is_part_of(outline, part, whole);
}

/* Only the outermost count, or time would be counted twice. */
static bool gives_leeway(const struct chronicle *chronicle, const struct strand *part,
                         const struct strand *whole)
{
    const struct run *outline = chronicle->outline;
    bool gives = is_looser_part(outline, part, whole);
    for (size_t i = 0; gives && i < chronicle->strand_count; i++) {
        const struct strand *other = &chronicle->strands[i];
        gives = !is_looser_part(outline, other, whole) || !is_part_of(outline, part, other);
    }
    return gives;
}

/* 0 before the series was first measured. */
static double level_ns(const struct strand *strand, size_t commit)
{
    size_t end = strand->point_count;
    while (end > 0 && strand->points[end - 1].commit > commit)
        end--;
    return end > 0 ? exp(strand->points[end - 1].level) : 0;
}

bool causes_excuse(const struct chronicle *chronicle, const struct strand *strand,
                   const struct step *step)
{
    double before_ns = exp(step->before), rise_ns = exp(step->after) - before_ns, leeway_ns = 0;
    for (size_t i = 0; i < chronicle->strand_count; i++) {
        const struct strand *part = &chronicle->strands[i];
        if (!gives_leeway(chronicle, part, strand))
            continue;
        double from_ns = level_ns(part, strand->points[step->from].commit);
        double own_ns = level_ns(part, strand->points[step->to].commit) - from_ns;
        if (own_ns * rise_ns > 0)
            leeway_ns += fmin(fabs(own_ns), part->ignored ? INFINITY : part->threshold * from_ns);
    }
    return leeway_ns > 0 &&
           fabs(rise_ns) - leeway_ns < fmax(strand->threshold * before_ns, LEAST_TOLERANCE_NS);
}

const struct step *causes_undoing(const struct strand *strand, const struct step *step)
{
    const struct step *end = strand->steps.items + strand->steps.count;
    double back = step->before + fmin(log1p(strand->threshold), (step->after - step->before) / 2);
    for (const struct step *later = step + 1; step->after > step->before && later < end; later++) {
        if (later->after < back)
            return later;
    }
    return NULL;
}

/* The value that these points share, or NULL. A commit's first run speaks for it. */
static const char *lasting_value(const struct chronicle *chronicle, const struct strand *strand,
                                 enum field field, size_t first, size_t end)
{
    const char *shared = NULL;
    for (size_t i = first; i < end && i < strand->point_count; i++) {
        const char *value =
            chronicle_commit(chronicle, strand, i)->entries[0]->run.head.fields[field];
        if (!value || (shared && strcmp(shared, value) != 0))
            return NULL;
        shared = value;
    }
    return shared;
}

bool causes_find_change(const struct chronicle *chronicle, const struct strand *strand,
                        const struct step *step, enum field field, struct field_change *out)
{
    size_t end = step->from + 1;
    out->before = lasting_value(chronicle, strand, field, end > LASTING ? end - LASTING : 0, end);
    out->after = lasting_value(chronicle, strand, field, step->to, step->to + LASTING);
    return out->before && out->after && strcmp(out->before, out->after) != 0;
}
