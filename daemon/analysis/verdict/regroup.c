#include "daemon/analysis/verdict/regroup.h"

#include <stdlib.h>
#include <string.h>

static bool is_timed(const struct row *row, enum side side)
{
    return kind_is_gpu(row->kind) && row->sides[side].frames > 0;
}

static bool is_only_on(const struct row *row, enum side side)
{
    return is_timed(row, side) && row->sides[side == BASELINE ? CANDIDATE : BASELINE].runs == 0;
}

static bool is_wrapped(const struct comparison *comparison, const struct row *row, enum side side)
{
    size_t i = row->parent;
    while (i != NO_ROW && !is_timed(&comparison->rows[i], side))
        i = comparison->rows[i].parent;
    return i != NO_ROW;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool is_bare_then_wrapped(const struct comparison *comparison, enum side bare,
                                 enum side wrapped, const char **names)
{
    const struct row *end = comparison->rows + comparison->row_count;
    size_t count = 0;
    for (const struct row *row = comparison->rows; row < end; row++) {
        if (is_only_on(row, bare) && !is_wrapped(comparison, row, bare))
            names[count++] = row->run->series[row->series].name;
    }
    qsort(names, count, sizeof *names, by_name);
    for (const struct row *row = comparison->rows; row < end; row++) {
        if (is_only_on(row, wrapped) && is_wrapped(comparison, row, wrapped) &&
            bsearch(&row->run->series[row->series].name, names, count, sizeof *names, by_name))
            return true;
    }
    return false;
}

bool regroup_find(const struct comparison *comparison, bool *found)
{
    const char **names = calloc(comparison->row_count + 1, sizeof *names);
    if (!names)
        return false;
    *found = is_bare_then_wrapped(comparison, BASELINE, CANDIDATE, names) ||
             is_bare_then_wrapped(comparison, CANDIDATE, BASELINE, names);
    free(names);
    return true;
}
