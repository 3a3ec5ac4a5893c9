#include "common/fields.h"

#include <string.h>
#include <strings.h>

#include "common/model.h"
#include "common/units.h"
#include "common/utf8.h"

static const struct {
    const char *name, *variable, *help;
} FIELDS[FIELD_COUNT] = {
    [FIELD_PROJECT] = {"project", "SAMEGEAR_PROJECT", "the program or repository"},
    [FIELD_BENCHMARK] = {"benchmark", "SAMEGEAR_BENCHMARK", "the scene; only equal ones compare"},
    [FIELD_TITLE] = {"title", "SAMEGEAR_TITLE", "what lists call the run"},
    [FIELD_VARIANT] = {"variant", "SAMEGEAR_VARIANT", "such as baseline or modified"},
    [FIELD_BRANCH] = {"branch", "SAMEGEAR_BRANCH", "the branch that was built"},
    [FIELD_COMMIT] = {"commit", "SAMEGEAR_COMMIT", "the commit that was built"},
    [FIELD_PARENT_COMMIT] = {"parent_commit", "SAMEGEAR_PARENT_COMMIT", "its first parent"},
    [FIELD_COMMITTED_AT] = {"committed_at", "SAMEGEAR_COMMITTED_AT", "its time, in RFC 3339"},
    [FIELD_DIRTY] = {"dirty", "SAMEGEAR_DIRTY", "true if the build had uncommitted changes"},
    [FIELD_TIMING] = {"timing", "SAMEGEAR_TIMING", "live, or capture from a replaying debugger"},
    [FIELD_GPU] = {"gpu", "SAMEGEAR_GPU", "the GPU's name"},
    [FIELD_MACHINE] = {"machine", "SAMEGEAR_MACHINE", "a model or a name; part of the device"},
    [FIELD_HOST] = {"host", "SAMEGEAR_HOST", "which of several equal machines"},
    [FIELD_OS] = {"os", "SAMEGEAR_OS", "the operating system and its version"},
    [FIELD_DRIVER] = {"driver", "SAMEGEAR_DRIVER", "the GPU driver's version"},
    [FIELD_API] = {"api", "SAMEGEAR_API", "such as Metal, Vulkan or WebGPU"},
    [FIELD_BROWSER] = {"browser", "SAMEGEAR_BROWSER", "the browser and its version"},
    [FIELD_NOTES] = {"notes", "SAMEGEAR_NOTES", "free text"},
    [FIELD_BUDGET_NS] = {"budget_ns", "SAMEGEAR_BUDGET_NS", "the frame budget in nanoseconds"},
    [FIELD_CONFIG] = {"config", "SAMEGEAR_CONFIG", "the samegear.json that sets the gate"},
};

const char *field_name(enum field field)
{
    return FIELDS[field].name;
}

const char *field_variable(enum field field)
{
    return FIELDS[field].variable;
}

const char *field_help(enum field field)
{
    return FIELDS[field].help;
}

bool field_find(const char *key, enum field *out)
{
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        if (strcmp(FIELDS[field].name, key) == 0) {
            *out = field;
            return true;
        }
    }
    return false;
}

const char *field_condition(const char *key)
{
    size_t prefix = strlen(FIELD_CONDITION_PREFIX);
    return strncmp(key, FIELD_CONDITION_PREFIX, prefix) == 0 && key[prefix] ? key + prefix : NULL;
}

bool field_key_is_known(const char *key)
{
    enum field field;
    return field_find(key, &field) || field_condition(key) || strcmp(key, FIELD_TAG_KEY) == 0;
}

bool field_shapes_analysis(const char *key)
{
    enum field field;
    return field_find(key, &field) && (field == FIELD_TIMING || field == FIELD_BUDGET_NS ||
                                       field == FIELD_GPU || field == FIELD_API);
}

static bool is_hex(const char *text)
{
    return text[strspn(text, "0123456789abcdefABCDEF")] == '\0';
}

bool field_same_commit(const char *one, const char *other)
{
    if (!one || !other)
        return false;
    size_t shorter = strnlen(one, strlen(other));
    return strncasecmp(one, other, shorter) == 0 &&
           (strcmp(one, other) == 0 ||
            (shorter >= FIELD_SHORTEST_COMMIT && is_hex(one) && is_hex(other)));
}

static bool check_either(const char *key, const char *value, const char *one, const char *other,
                         struct error *err)
{
    if (strcmp(value, one) == 0 || strcmp(value, other) == 0)
        return true;
    return error_input(err, "%s is \"%.80s\"; use %s or %s", key, value, one, other);
}

bool field_check(const char *key, const char *value, struct error *err)
{
    size_t size = strlen(value);
    if (size > field_limit(key) || strlen(key) > MODEL_MAX_NAME_BYTES)
        return error_limit(err, "%.80s is too long; the limit is %zu bytes", key, field_limit(key));
    if (!utf8_valid(value, size) || !utf8_valid(key, strlen(key)))
        return error_input(err, "%.80s is not valid UTF-8", key);

    enum field field;
    if (size == 0 || !field_find(key, &field))
        return true;
    if (field == FIELD_DIRTY)
        return check_either(key, value, "true", "false", err);
    if (field == FIELD_TIMING)
        return check_either(key, value, "live", "capture", err);
    if (field == FIELD_COMMITTED_AT)
        return timestamp_parse(value, &(int64_t){0}, err) || error_at(err, "%s", key);
    if (field == FIELD_BUDGET_NS &&
        (strspn(value, "0123456789") != size || value[0] == '0' || size > 15))
        return error_input(err, "budget_ns is \"%.80s\"; use a whole number such as 16666667",
                           value);
    return true;
}
