#include "daemon/service/checks.h"

#include <string.h>

#include "daemon/report/values.h"

static const char *difference(const struct run_head *a, const struct run_head *b)
{
    if (!heads_share_benchmark(a, b))
        return "benchmarks";
    if (a->device != b->device)
        return "devices";
    return heads_agree(a, b, FIELD_VARIANT) ? NULL : "variants";
}

/* Also spells out the ids. */
static bool check_are_repeats(const struct loans *loans, struct id_list *runs, struct error *err)
{
    const struct run_head *first = &loans->runs[0].head;
    for (size_t i = 0; i < loans->count; i++) {
        const struct run_head *head = &loans->runs[i].head;
        if (difference(first, head))
            return error_input(err,
                               "runs %s and %s are of different %s, so they are not repeats; check "
                               "each on its own",
                               first->id, head->id, difference(first, head));
        memcpy(runs->ids[i], head->id, sizeof head->id);
    }
    return true;
}

static bool find_baseline(struct service *service, struct check_query *query, struct baseline *out,
                          struct error *err)
{
    struct db *db;
    summarizer_catch_up(service->summarizer); /* for list_is_interleaved */
    if (!store_read(service->store, &db, err))
        return false;
    struct loans loans = {0};
    struct id_list *runs = &query->comparison.candidate;
    bool ok = loans_add_side(db, runs, &loans, err) && check_are_repeats(&loans, runs, err) &&
              (baselines_find(db, &query->baseline, &loans.runs[0].head, runs, out, err) ||
               error_at(err, "against"));
    ok = store_end_read(service->store, db, err) && ok;
    loans_return(service, &loans);
    return ok;
}

static json_t *against_value(const char *asked, const struct baseline *baseline, const char *text)
{
    const struct selection *selection = &baseline->selection;
    bool has_distance = baseline->distance != BASELINE_NO_DISTANCE;
    return json_pack("{s:o, s:b, s:o, s:o, s:o}", "asked", value_text(asked), "found",
                     selection->runs.count > 0, "commit", value_text(selection->commit.bytes),
                     "distance", has_distance ? json_integer(baseline->distance) : json_null(),
                     "text", value_text(text));
}

static bool judge(struct service *service, struct check_query *query,
                  const struct baseline *baseline, json_t **out, struct error *err)
{
    bool found = baseline->selection.runs.count > 0;
    struct buffer text = {0};
    buffer_print(&text, "%s: %s", found ? "Baseline" : "No baseline",
                 buffer_text(&baseline->selection.text));
    query->comparison.baseline = baseline->selection.runs;
    bool ok =
        found ? comparisons_make(service, &query->comparison, out, err)
              : comparisons_make_alone(service, &query->comparison, query->allow_missing_baseline,
                                       buffer_text(&text), out, err);
    if (ok)
        value_set(out, "against",
                  against_value(query->baseline.against, baseline, buffer_text(&text)));
    buffer_free(&text);
    return ok && (*out || error_memory(err));
}

bool checks_make(struct service *service, struct check_query *query, json_t **out,
                 struct error *err)
{
    struct baseline baseline = {0};
    bool ok =
        find_baseline(service, query, &baseline, err) && judge(service, query, &baseline, out, err);
    selection_free(&baseline.selection);
    return ok;
}
