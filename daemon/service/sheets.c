#include "daemon/service/sheets.h"

#include <stdio.h>
#include <stdlib.h>

#include "daemon/log.h"
#include "daemon/report/sheet/wording.h"
#include "daemon/service/charts.h"

enum {
    PLOTTED_ROWS = 11,
    BINS = 60,
};

static struct id_list ids_of(const json_t *document, const char *side)
{
    const json_t *runs = json_object_get(document, side);
    struct id_list list = {0};
    for (; list.count < json_array_size(runs) && list.count < COMPARE_MAX_RUNS; list.count++)
        snprintf(list.ids[list.count], sizeof list.ids[0], "%s",
                 member_text(json_array_get(runs, list.count), "id"));
    return list;
}

/* Any of a row's series names it. The total has none. */
static int64_t series_of(const json_t *row)
{
    static const char *const KEYS[] = {"baseline_series", "candidate_series"};
    for (size_t side = 0; side < COUNT_OF(KEYS); side++) {
        const json_t *ids = json_object_get(row, KEYS[side]);
        for (size_t i = 0; i < json_array_size(ids); i++) {
            const char *id = json_string_value(json_array_get(ids, i));
            if (id)
                return strtoll(id, NULL, 10);
        }
    }
    return CHARTS_TOTAL;
}

static bool add_distribution(struct service *service, const struct sheet *sheet,
                             struct sheet_row *row, struct error *err)
{
    struct id_list baseline = ids_of(sheet->document, "baseline");
    struct id_list candidate = ids_of(sheet->document, "candidate");
    struct spread_query query = {series_of(row->series), VIEW_WHOLE_RUN, BINS};
    query.part.from_ns = sheet->options.from_ns;
    query.part.to_ns = sheet->options.to_ns;
    json_t *chart;
    if (!charts_compare(service, &baseline, &candidate, &query, &chart, err))
        return false;
    row->distribution = json_incref(json_object_get(chart, "distribution"));
    json_decref(chart);
    return true;
}

void sheets_add_distributions(struct service *service, struct sheet *sheet)
{
    struct error err;
    bool ok = !sheet->total.series || add_distribution(service, sheet, &sheet->total, &err);
    for (size_t i = 0; ok && i < sheet->row_count && i < PLOTTED_ROWS; i++)
        ok = add_distribution(service, sheet, &sheet->rows[i], &err);
    if (!ok)
        log_error("plotting for a report", &err);
}
