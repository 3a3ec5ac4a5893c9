#include "daemon/analysis/verdict/swapped.h"

#include <string.h>

/* A client may list every shader for both arms, or only the one that differs. Uses come sorted by
 * arm, and then by name. */
static bool has_modified_shader(const struct series *series)
{
    const struct shader_use *end = series->uses + series->use_count, *modified = series->uses;
    while (modified < end && modified->arm == 0)
        modified++;
    const struct shader_use *original = series->uses, *originals_end = modified;
    for (; modified < end; modified++) {
        while (original < originals_end && strcmp(original->shader, modified->shader) < 0)
            original++;
        if (original == originals_end || strcmp(original->shader, modified->shader) != 0)
            return true;
    }
    return false;
}

static bool is_measured(const struct row *row)
{
    return row->sides[BASELINE].frames > 0 || row->sides[CANDIDATE].frames > 0;
}

/* For work that the API cannot time, the nearest parent that it can stands in. */
static bool mark_swapped(struct comparison *comparison)
{
    bool found = false;
    for (size_t i = 0; i < comparison->row_count; i++) {
        struct row *row = &comparison->rows[i];
        const struct series *series = &row->run->series[row->series];
        if (!kind_is_gpu(row->kind) || series->use_count == 0 || !has_modified_shader(series))
            continue;
        while (row && !is_measured(row))
            row = row_holder(comparison, row);
        if (row)
            row->tie = TIE_SWAPPED;
        found |= row != NULL;
    }
    return found;
}

void swapped_find(struct comparison *comparison)
{
    if (!comparison->of_arms || !mark_swapped(comparison))
        return;
    struct row *first = comparison->rows, *end = first + comparison->row_count;
    /* A part that names no shaders of its own may be where the modified one ran. */
    for (struct row *row = first; row < end; row++) {
        const struct row *holder = row_holder(comparison, row);
        bool inside =
            holder && holder->tie != TIE_APART && row->run->series[row->series].use_count == 0;
        if (row->tie != TIE_SWAPPED)
            row->tie = inside ? TIE_NESTED : TIE_APART;
    }
    for (size_t i = comparison->row_count; i-- > 0;) {
        struct row *holder = row_holder(comparison, &first[i]);
        if (first[i].tie != TIE_APART && holder && holder->tie == TIE_APART)
            holder->tie = TIE_NESTED;
    }
    comparison->total.tie = TIE_NESTED;
}
