#include "daemon/http/sides.h"

#include <string.h>

#include "daemon/http/routes.h"
#include "daemon/report/values.h"
#include "daemon/service/sides.h"

bool sides_add_id(void *context, const char *id, struct error *err)
{
    struct id_list *list = context;
    if (list->count == COMPARE_MAX_RUNS)
        return error_input(err, "a side takes at most %d runs", COMPARE_MAX_RUNS);
    if (strlen(id) >= sizeof list->ids[0])
        return error_of(err, ERROR_NOT_FOUND, "there is no run \"%.128s\"; ids have 16 digits", id);
    snprintf(list->ids[list->count++], sizeof list->ids[0], "%s", id);
    return true;
}

/* A selector's name can hold commas and spaces too, but then it holds more than digits. */
static bool is_id_list(const char *text)
{
    return !text[strspn(text, "0123456789abcdefABCDEF, ")] && (!*text || strpbrk(text, ", "));
}

static bool read_side(const struct request *request, struct side_query *side, struct error *err)
{
    size_t count = 0;
    for (size_t i = 0; i < request->parameter_count; i++)
        count += strcmp(request->parameters[i].key, side->name) == 0;
    const char *text = request_parameter(request, side->name);
    if (count != 1 || request->page || is_id_list(text))
        return request_each(request, side->name, sides_add_id, side->runs, err);
    side->selector = text;
    return true;
}

static bool is_named(const struct side_query *side)
{
    return side->selector || side->runs->count > 0;
}

static bool is_scope(const char *key)
{
    enum field field;
    return field_find(key, &field) || field_condition(key) || strcmp(key, "device") == 0;
}

static bool read_scope(const struct request *request, struct sides_query *query, struct error *err)
{
    for (size_t i = 0; i < request->parameter_count; i++) {
        if (!is_scope(request->parameters[i].key))
            continue;
        if (query->scope_count == SEARCH_MAX_SCOPE)
            return error_input(err, "a selector takes at most %d filters", SEARCH_MAX_SCOPE);
        query->scope[query->scope_count++] = request->parameters[i];
    }
    return true;
}

static bool refuse_shape(struct error *err)
{
    return error_input(err, "name the runs as baseline=ID&candidate=ID, with commas between "
                            "repeats, or as run=ID for the two arms of one interleaved run");
}

static bool read_sides(const struct request *request, struct sides_query *query, struct error *err)
{
    struct side_query *baseline = &query->baseline, *candidate = &query->candidate;
    if (!read_side(request, baseline, err) || !read_side(request, candidate, err))
        return false;
    if (is_named(baseline) || is_named(candidate))
        return (is_named(baseline) && is_named(candidate) && !request_parameter(request, "run")) ||
               refuse_shape(err);
    baseline->name = "run";
    return read_side(request, baseline, err);
}

bool request_sides(const struct request *request, struct id_list *baseline,
                   struct id_list *candidate, json_t **selected, struct error *err)
{
    struct sides_query query = {.baseline = {.name = "baseline", .runs = baseline},
                                .candidate = {.name = "candidate", .runs = candidate}};
    json_t *list = NULL;
    bool ok = read_sides(request, &query, err) && read_scope(request, &query, err) &&
              (!(query.baseline.selector || query.candidate.selector) ||
               sides_resolve(request->service, &query, &list, err)) &&
              (candidate->count > 0 || baseline->count == 1 || refuse_shape(err));
    if (ok && selected)
        *selected = list;
    else
        json_decref(list);
    return ok;
}

static bool check_select_parameters(const struct request *request, struct error *err)
{
    for (size_t i = 0; i < request->parameter_count; i++) {
        const char *key = request->parameters[i].key;
        if (strcmp(key, "selector") != 0 && strcmp(key, "like") != 0 && !is_scope(key))
            return error_input(
                err,
                "\"%.80s\" is not a parameter here; this route takes selector, like, "
                "device and run fields",
                key);
    }
    return request_parameter(request, "selector") ||
           error_input(err, "name what to find, as in selector=branch:main");
}

bool api_select(const struct request *request, struct reply *reply, struct error *err)
{
    struct id_list found = {0}, like = {0};
    struct sides_query query = {.baseline = {.name = "selector",
                                             .selector = request_parameter(request, "selector"),
                                             .runs = &found,
                                             .is_alone = true},
                                .candidate = {.name = "like", .runs = &like}};
    json_t *selected;
    if (!check_select_parameters(request, err) || !read_scope(request, &query, err) ||
        !request_each(request, "like", sides_add_id, &like, err) ||
        !sides_resolve(request->service, &query, &selected, err))
        return false;
    json_t *runs = json_array();
    for (size_t i = 0; i < found.count; i++)
        value_append(&runs, json_string(found.ids[i]));
    reply->json = json_pack("{s:o, s:O?}", "runs", runs, "text",
                            json_object_get(json_array_get(selected, 0), "text"));
    json_decref(selected);
    return reply->json || error_memory(err);
}
