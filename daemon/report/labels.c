#include "daemon/report/labels.h"

#include <string.h>

#include "common/names.h"
#include "daemon/analysis/verdict/result.h"

static void identify(const struct run *run, size_t series, struct identity *out)
{
    out->kind = kind_name(run->series[series].kind);
    out->track = run->series[series].track;
    out->depth = run_path(run, series, out->path);
}

static void meet(struct naming *naming, const struct run *run, size_t series)
{
    if (strcmp(run->series[series].name, naming->own.path[naming->own.depth - 1]) != 0)
        return;
    struct identity other;
    identify(run, series, &other);
    naming_meet(naming, &other);
}

struct series_label label_series(const struct run *run, size_t series)
{
    struct naming naming = {0};
    identify(run, series, &naming.own);
    for (size_t i = 0; i < run->series_count; i++)
        meet(&naming, run, i);
    return naming_label(&naming);
}

struct series_label label_row(const struct comparison *comparison, const struct row *row)
{
    if (!row->run)
        return (struct series_label){LABEL_OF_TOTAL};
    struct naming naming = {0};
    identify(row->run, row->series, &naming.own);
    for (size_t i = 0; i < comparison->row_count; i++)
        meet(&naming, comparison->rows[i].run, comparison->rows[i].series);
    return naming_label(&naming);
}
