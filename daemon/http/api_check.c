#include "daemon/http/checking.h"
#include "daemon/http/routes.h"
#include "daemon/http/sides.h"

#define EXAMPLE "{\"runs\": [\"ID\"], \"against\": \"main\"}"

static bool read_runs(const json_t *runs, struct id_list *out, struct error *err)
{
    if (json_array_size(runs) == 0)
        return error_input(err, "runs must be an array of one or more ids, as in " EXAMPLE);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const char *id = json_string_value(json_array_get(runs, i));
        if (!id)
            return error_input(err, "runs[%zu] must be a run's id, as a string", i);
        if (!sides_add_id(out, id, err))
            return error_at(err, "runs");
    }
    return true;
}

static bool check_ancestors(const json_t *ancestors, struct error *err)
{
    if (!json_is_array(ancestors))
        return error_input(err, "ancestors must be an array of commits, the merge base first");
    if (json_array_size(ancestors) > BASELINE_MAX_ANCESTORS)
        return error_limit(err, "a check takes at most %d ancestors; send the nearest",
                           BASELINE_MAX_ANCESTORS);
    for (size_t i = 0; i < json_array_size(ancestors); i++) {
        if (json_string_length(json_array_get(ancestors, i)) == 0)
            return error_input(err, "ancestors[%zu] must be a commit's id, as a string", i);
    }
    return true;
}

static bool read_body(json_t *body, struct check_query *out, struct error *err)
{
    json_t *runs, *ancestors = NULL;
    int allowed = 0;
    json_error_t fault;
    if (json_unpack_ex(body, &fault, JSON_STRICT, "{s:o, s:s, s?o, s?b}", "runs", &runs, "against",
                       &out->baseline.against, "ancestors", &ancestors, "allow_missing_baseline",
                       &allowed) != 0)
        return error_input(err,
                           "the body is not a check (%s); write it like " EXAMPLE
                           ", and perhaps add "
                           "ancestors and allow_missing_baseline",
                           fault.text);
    out->allow_missing_baseline = allowed;
    out->baseline.ancestors = json_is_null(ancestors) ? NULL : ancestors;
    return read_runs(runs, &out->comparison.candidate, err) &&
           (!out->baseline.ancestors || check_ancestors(ancestors, err));
}

bool api_check(const struct request *request, struct reply *reply, struct error *err)
{
    json_t *body;
    if (!request_json(request, &body, err))
        return false;
    struct checking checking = {0};
    bool ok = checking_read(request, &checking, err) && read_body(body, &checking.query, err) &&
              checking_answer(request, &checking, reply, err);
    json_decref(body);
    return ok;
}
