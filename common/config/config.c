#include "common/config/config.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/buffer.h"
#include "common/model.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define LARGEST_THRESHOLD 0.99
/* A bare 0.5 may be meant as 0.5%, and a gate that is too loose fails silently. */
#define LARGEST_BARE_THRESHOLD 0.2

static const char *const FILE_KEYS[] = {"threshold", "rules", "note", "$schema", NULL};
static const char *const RULE_KEYS[] = {"pass",      "total",  "benchmark", "gpu",  "machine",
                                        "threshold", "budget", "ignore",    "note", NULL};

static bool is_among(const char *key, const char *const *keys)
{
    while (*keys && strcmp(*keys, key) != 0)
        keys++;
    return *keys != NULL;
}

static bool check_keys(json_t *object, const char *const *known, struct error *err)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        if (is_among(json_object_iter_key(at), known))
            continue;
        struct buffer list = {0};
        for (const char *const *key = known; *key; key++)
            buffer_print(&list, "%s%s", key == known ? "" : ", ", *key);
        error_format(err, ERROR_INPUT, "\"%.80s\" is not a key here; use one of %s",
                     json_object_iter_key(at), buffer_text(&list));
        buffer_free(&list);
        return false;
    }
    return true;
}

/* Reads the plain decimal that the text opens with, and returns what follows it, or NULL. */
static const char *read_figure(const char *text, double *out)
{
    char *end;
    text += strspn(text, " ");
    *out = strtod(text, &end);
    if (end == text || end != text + strspn(text, "0123456789."))
        return NULL;
    return end + strspn(end, " ");
}

static bool read_threshold(const json_t *value, double *out, struct error *err)
{
    if (json_is_number(value)) {
        *out = json_number_value(value);
        if (*out > LARGEST_BARE_THRESHOLD)
            return error_input(err,
                               "\"threshold\" is %g, which would be %g%%; write it with its "
                               "sign, like \"2%%\"",
                               *out, 100 * *out);
        return *out >= 0 || error_input(err, "\"threshold\" is negative; write it like \"2%%\"");
    }
    const char *text = json_string_value(value), *sign = text ? read_figure(text, out) : NULL;
    if (!sign || strcmp(sign, "%") != 0)
        return error_input(err, "\"threshold\" must be a percentage such as \"2.5%%\", or a "
                                "fraction such as 0.025 without quotes");
    *out /= 100;
    return *out <= LARGEST_THRESHOLD ||
           error_input(err, "\"threshold\" is \"%.40s\"; the most is %g%%, or ignore the pass",
                       text, 100 * LARGEST_THRESHOLD);
}

static bool read_budget(const json_t *value, double *ns, struct error *err)
{
    static const struct {
        const char *name;
        double ns;
    } UNITS[] = {{"ns", 1},          {"us", 1e3}, {"\xc2\xb5s", 1e3},
                 {"\xce\xbcs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    const char *text = json_string_value(value), *unit = text ? read_figure(text, ns) : NULL;
    for (size_t i = 0; unit && i < COUNT_OF(UNITS); i++) {
        if (strcmp(unit, UNITS[i].name) != 0)
            continue;
        *ns = round(*ns * UNITS[i].ns);
        return (*ns >= 1 && *ns <= (double)MODEL_MAX_VALUE) ||
               error_input(err, "\"budget\" is \"%.40s\"; give from 1 ns to 104 days", text);
    }
    return error_input(err, "\"budget\" must be a time with its unit (ns, us, ms or s), such as "
                            "\"2.5ms\"");
}

static bool read_patterns(const json_t *rule, const char *key, const json_t **out,
                          struct error *err)
{
    const json_t *value = *out = json_object_get(rule, key);
    bool ok = !value || json_string_length(value) > 0 || json_array_size(value) > 0;
    for (size_t i = 0; i < json_array_size(value); i++)
        ok &= json_string_length(json_array_get(value, i)) > 0;
    return ok || error_input(err,
                             "\"%s\" must be a name, in which * stands for any text, or a "
                             "list of names",
                             key);
}

static bool read_ruling(const json_t *rule, struct ruling *out, struct error *err)
{
    const json_t *threshold = json_object_get(rule, "threshold"),
                 *budget = json_object_get(rule, "budget"),
                 *ignore = json_object_get(rule, "ignore");
    *out = ruling_none();
    if (!threshold && !budget && !ignore)
        return error_input(err, "it sets nothing; add \"threshold\", \"budget\" or \"ignore\"");
    if (ignore && !json_is_boolean(ignore))
        return error_input(err, "\"ignore\" must be true or false; name the passes in \"pass\"");
    if (json_is_true(ignore) && (threshold || budget))
        return error_input(err,
                           "an ignored pass is not judged; take out either \"ignore\" or \"%s\"",
                           budget ? "budget" : "threshold");
    if (ignore)
        out->ignore = json_is_true(ignore) ? IGNORE_YES : IGNORE_NO;
    return (!threshold || read_threshold(threshold, &out->threshold, err)) &&
           (!budget || read_budget(budget, &out->budget_ns, err));
}

static bool check_subject(const json_t *total, const struct rule *rule, struct error *err)
{
    if (total && (!rule->total || rule->pass))
        return error_input(err, "write either \"total\": true or \"pass\", in a rule each");
    bool only_threshold = isnan(rule->ruling.budget_ns) && rule->ruling.ignore == IGNORE_UNSAID;
    bool for_some_runs = rule->benchmark || rule->gpu || rule->machine;
    return rule->pass || rule->total || (only_threshold && for_some_runs) ||
           error_input(err, "it names no pass; add \"pass\", or \"total\": true for the frame's "
                            "total GPU time");
}

static bool read_rule(json_t *json, struct rule *out, struct error *err)
{
    if (!json_is_object(json))
        return error_input(err, "write it like {\"pass\": \"lighting\", \"threshold\": \"5%%\"}");
    const json_t *total = json_object_get(json, "total");
    out->total = json_is_true(total);
    return check_keys(json, RULE_KEYS, err) && read_patterns(json, "pass", &out->pass, err) &&
           read_patterns(json, "benchmark", &out->benchmark, err) &&
           read_patterns(json, "gpu", &out->gpu, err) &&
           read_patterns(json, "machine", &out->machine, err) &&
           read_ruling(json, &out->ruling, err) && check_subject(total, out, err);
}

static bool read_rules(const json_t *rules, struct config *out, struct error *err)
{
    if (!json_is_array(rules))
        return error_input(err, "\"rules\" must be a list, like [{\"pass\": \"debug*\", "
                                "\"ignore\": true}]");
    for (size_t i = 0; i < json_array_size(rules); i++) {
        struct rule *rule = ARRAY_PUSH(out->rules, out->rule_count);
        if (!rule)
            return error_memory(err);
        if (!read_rule(json_array_get(rules, i), rule, err))
            return error_at(err, "rule %zu", i + 1);
    }
    return true;
}

static bool read_members(struct config *out, struct error *err)
{
    if (!json_is_object(out->json))
        return error_input(err, "it must be an object, like {\"threshold\": \"2%%\"}");
    const json_t *threshold = json_object_get(out->json, "threshold"),
                 *rules = json_object_get(out->json, "rules");
    return check_keys(out->json, FILE_KEYS, err) &&
           (!threshold || read_threshold(threshold, &out->threshold, err)) &&
           (!rules || read_rules(rules, out, err));
}

static const char *remedy_for(const json_error_t *fault)
{
    switch (json_error_code(fault)) {
    case json_error_invalid_utf8:
        return "save it as UTF-8";
    case json_error_duplicate_key:
        return "keep one of the two";
    default:
        return "it must be plain JSON, with double quotes and no comments or trailing commas";
    }
}

static json_t *load(const char *text, json_error_t *fault)
{
    size_t mark = strlen(BYTE_ORDER_MARK);
    return json_loads(strncmp(text, BYTE_ORDER_MARK, mark) == 0 ? text + mark : text,
                      JSON_REJECT_DUPLICATES, fault);
}

bool config_parse(const char *text, struct config *out, struct error *err)
{
    json_error_t fault;
    *out = (struct config){.threshold = NAN};
    if (!text || !*text)
        return true;
    if (!(out->json = load(text, &fault)))
        return error_input(err, "line %d, column %d: %s; %s", fault.line, fault.column, fault.text,
                           remedy_for(&fault));
    if (read_members(out, err))
        return true;
    config_free(out);
    return false;
}

void config_free(struct config *config)
{
    json_decref(config->json);
    free(config->rules);
    *config = (struct config){.threshold = NAN};
}

bool config_check(const char *text, struct error *err)
{
    struct config config;
    bool ok = config_parse(text, &config, err);
    config_free(&config);
    return ok || error_at(err, "config (the text of " CONFIG_FILE_NAME ")");
}

bool config_texts_agree(const char *a, const char *b)
{
    if (!a || !b || strcmp(a, b) == 0)
        return !a == !b;
    json_t *first = load(a, NULL), *second = load(b, NULL);
    bool agree = json_equal(first, second);
    json_decref(first);
    json_decref(second);
    return agree;
}
