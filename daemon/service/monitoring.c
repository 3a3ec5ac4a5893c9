#include "daemon/service/monitoring.h"

#include "daemon/report/metrics.h"
#include "daemon/store/latest.h"

static void print_health(struct service *service, const struct store_counts *counts,
                         struct buffer *out)
{
    metrics_single(out, "samegear_runs", "Runs in the database.", (double)counts->runs);
    metrics_single(out, "samegear_database_size_bytes", "Size of the database, without its log.",
                   (double)counts->size_bytes);
    metrics_single(out, "samegear_active_writers", "Clients and imports that are writing a run.",
                   (double)counts->active_writers);
    metrics_single(out, "samegear_summaries_waiting", "Runs that wait to be summarised.",
                   (double)counts->unsummarized);
    metrics_single(out, "samegear_analyses_waiting", "Analyses that wait for their turn.",
                   turnstile_waiting(&service->analyses));
}

bool monitoring_print(struct service *service, const char *project, const char *branch,
                      struct buffer *out, struct error *err)
{
    struct db *db;
    struct store_counts counts;
    struct results results = {0};
    if (!store_read(service->store, &db, err))
        return false;
    latest_count_runs(db, &counts);
    latest_load(db, project, branch, &results);
    bool ok = store_end_read(service->store, db, err);
    if (ok) {
        print_health(service, &counts, out);
        metrics_results(out, &results);
    }
    latest_free(&results);
    return ok;
}
