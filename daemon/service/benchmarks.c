#include "daemon/service/benchmarks.h"

#include "daemon/report/survey_json.h"
#include "daemon/report/values.h"

bool benchmarks_survey(struct service *service, const struct survey_query *query, json_t **out,
                       struct error *err)
{
    struct db *db;
    struct survey survey;
    summarizer_catch_up(service->summarizer);
    if (!store_read(service->store, &db, err))
        return false;
    surveys_load(db, query, &survey);
    json_t *value = db_ok(db, err) && survey_match(&survey) ? report_survey(&survey) : NULL;
    survey_free(&survey);
    value = value_merge(json_pack("{s:o, s:o}", "project", value_text(query->project), "benchmark",
                                  value_text(query->benchmark)),
                        value);
    return service_finish_read(service, db, true, value, out, err);
}

bool benchmarks_findings(struct service *service, int64_t run, json_t **out, struct error *err)
{
    struct db *db;
    struct survey survey;
    summarizer_catch_up(service->summarizer);
    if (!store_read(service->store, &db, err))
        return false;
    surveys_load_around(db, run, &survey);
    json_t *value =
        db_ok(db, err) && survey_match(&survey) ? report_odd_devices(&survey, true) : NULL;
    survey_free(&survey);
    return service_finish_read(service, db, true, value, out, err);
}
