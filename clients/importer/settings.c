#include "clients/importer/settings.h"

#include <math.h>
#include <stdio.h>

#include "clients/importer/core/decimal.h"
#include "common/fields.h"
#include "common/units.h"

typedef bool value_check(const char *value, struct error *err);

static bool check_unit(const char *value, struct error *err)
{
    return time_unit_named(view_of(value)) != UNIT_UNKNOWN ||
           error_input(err, "unit is \"%.80s\"; use ns, us, ms or s", value);
}

static bool check_decimal(const char *value, struct error *err)
{
    return view_among(view_of(value), "point|comma") ||
           error_input(err, "decimal is \"%.80s\"; use point or comma", value);
}

static bool check_slices(const char *value, struct error *err)
{
    return view_among(view_of(value), "gpu|cpu") ||
           error_input(err, "slices is \"%.80s\"; use gpu or cpu", value);
}

static bool check_nth(const char *value, struct error *err)
{
    return (*value != '0' && strspn(value, "0123456789") == strlen(value) && strlen(value) < 9) ||
           error_input(err, "nth is \"%.80s\"; use a whole number from 1", value);
}

static bool parse_budget(const char *value, double *ns, struct error *err)
{
    struct decimal number = {0};
    struct view text = view_of(value);
    struct view suffix = view_trim(view_after(text, decimal_read(text, &number)));
    enum time_unit unit = time_unit_named(suffix);
    double size = decimal_real(number);
    *ns = 0;
    if (unit != UNIT_UNKNOWN)
        *ns = size * pow(10, unit);
    else if (view_among(suffix, "fps|hz") && size > 0)
        *ns = 1e9 / size;
    return (*ns >= 1 && *ns < 1e14) ||
           error_input(err, "budget is \"%.80s\"; write it like 16.7ms or 60fps", value);
}

static bool check_budget(const char *value, struct error *err)
{
    double ns;
    return parse_budget(value, &ns, err);
}

static const struct {
    struct import_option option;
    value_check *check; /* may be NULL */
} OPTIONS[] = {
    {{"unit", "UNIT", "ns, us, ms or s, for times whose unit the file does not give"}, check_unit},
    {{"decimal", "MARK", "point or comma, where a CSV file leaves it open"}, check_decimal},
    {{"ignore", "COLUMNS", "CSV columns to leave out, with commas between them"}, NULL},
    {{"nth", "N", "which run to take from a .gear file that holds several"}, check_nth},
    {{"page", "TEXT", "the browser tab to keep, by part of its address or title"}, NULL},
    {{"process", "NAME", "the process to keep, by its id or part of its name"}, NULL},
    {{"swap_chain", "ADDRESS", "the swap chain to keep from a frame log"}, NULL},
    {{"all", NULL, "keep every process of a trace"}, NULL},
    {{"slices", "SIDE", "gpu or cpu: what the slices of a plain JSON trace measure"}, check_slices},
    {{"budget", "TIME", "the frame budget, such as 16.7ms or 60fps"}, check_budget},
};

const struct import_option *importer_option_at(size_t index)
{
    return index < COUNT_OF(OPTIONS) ? &OPTIONS[index].option : NULL;
}

const char *importer_default_field(const char *key)
{
    size_t size = strlen(IMPORT_DEFAULT_PREFIX);
    enum field field;
    return strncmp(key, IMPORT_DEFAULT_PREFIX, size) == 0 && field_find(key + size, &field)
               ? key + size
               : NULL;
}

static bool unknown_key(const char *key, struct error *err)
{
    struct buffer known = {0};
    for (enum field field = 0; field < FIELD_COUNT; field++)
        buffer_print(&known, "%s, ", field_name(field));
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        buffer_print(&known, "%s, ", OPTIONS[i].option.key);
    error_input(err, "\"%.80s\" is not a setting; use %stag, condition.NAME, started_at or into",
                key, buffer_text(&known));
    buffer_free(&known);
    return false;
}

static bool check_option(const char *key, const char *value, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        if (strcmp(OPTIONS[i].option.key, key) != 0)
            continue;
        if (!OPTIONS[i].option.value_name && !view_among(view_of(value), "|true|false|1|0"))
            return error_input(err, "%s is \"%.80s\"; use true or false", key, value);
        return !OPTIONS[i].check || !*value || OPTIONS[i].check(value, err);
    }
    return unknown_key(key, err);
}

static bool check_setting(const char *key, const char *value, struct error *err)
{
    uint64_t run;
    int64_t unix_ns;
    if (field_key_is_known(key))
        return field_check(key, value, err);
    if (importer_default_field(key))
        return field_check(importer_default_field(key), value, err);
    if (strcmp(key, "started_at") == 0)
        return !*value || timestamp_parse(value, &unix_ns, err) || error_at(err, "started_at");
    if (strcmp(key, "into") == 0)
        return wire_id_parse(value, &run) ||
               error_input(err, "into is \"%.80s\"; use a run's id of 16 hex digits", value);
    return check_option(key, value, err);
}

bool import_settings_check(const struct import_request *request, struct error *err)
{
    for (size_t i = 0; i < request->setting_count; i++) {
        if (!check_setting(request->settings[i].key, request->settings[i].value, err))
            return false;
    }
    return true;
}

static const char *latest(const struct import_request *request, const char *key)
{
    for (size_t i = request->setting_count; i-- > 0;) {
        if (strcmp(request->settings[i].key, key) == 0)
            return request->settings[i].value;
    }
    return NULL;
}

const char *import_setting(const struct import *import, const char *key)
{
    const char *value = latest(import->request, key);
    return value && *value ? value : NULL;
}

bool import_switch(const struct import *import, const char *key)
{
    const char *value = latest(import->request, key); /* empty in a query such as "?all" */
    return value && !view_among(view_of(value), "false|0");
}

static bool apply_budget(struct builder *builder, const char *value, struct error *err)
{
    double ns;
    char digits[32];
    if (!parse_budget(value, &ns, err))
        return false;
    snprintf(digits, sizeof digits, "%lld", llround(ns));
    return builder_field(builder, field_name(FIELD_BUDGET_NS), digits, err);
}

static bool apply(struct builder *builder, const char *key, const char *value, struct error *err)
{
    int64_t unix_ns;
    if (field_key_is_known(key))
        return builder_field(builder, key, value, err);
    if (*value && strcmp(key, "budget") == 0)
        return apply_budget(builder, value, err);
    if (strcmp(key, "started_at") == 0 && timestamp_parse(value, &unix_ns, err))
        builder_clock(builder, unix_ns);
    return true;
}

static bool is_of_another_build(const struct import *import)
{
    const char *commit = builder_field_value(import->builder, FIELD_COMMIT);
    const char *branch = builder_field_value(import->builder, FIELD_BRANCH);
    const char *our_commit = import_setting(import, IMPORT_DEFAULT_PREFIX "commit");
    const char *our_branch = import_setting(import, IMPORT_DEFAULT_PREFIX "branch");
    if (commit)
        return !our_commit || !field_same_commit(commit, our_commit);
    return branch && our_branch && !latest(import->request, "branch") &&
           strcmp(branch, our_branch) != 0;
}

static bool apply_defaults(struct import *import, struct error *err)
{
    for (size_t i = import->request->setting_count; i-- > 0;) {
        const struct import_setting *setting = &import->request->settings[i];
        const char *name = importer_default_field(setting->key);
        enum field field;
        if (name && field_find(name, &field) && !builder_field_value(import->builder, field) &&
            !builder_field(import->builder, name, setting->value, err))
            return false;
    }
    return true;
}

bool import_settings_apply(struct import *import, struct error *err)
{
    const struct import_request *request = import->request;
    for (size_t i = 0; i < request->setting_count; i++) {
        if (!apply(import->builder, request->settings[i].key, request->settings[i].value, err))
            return false;
    }
    return is_of_another_build(import) || apply_defaults(import, err);
}
