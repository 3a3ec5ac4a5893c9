#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "common/buffer.h"
#include "common/config/config.h"
#include "common/suggest.h"

enum {
    FOLDED_BYTES = 128,
    SHORTEST_MISTYPED = 5,
};

/* Only `*` is special: brackets and question marks are common in the names of passes. */
static bool fits(const char *pattern, const char *end, const char *text)
{
    const char *after_star = NULL, *resume = NULL;
    while (*text) {
        if (pattern < end && *pattern == '*') {
            after_star = ++pattern;
            resume = text;
        } else if (pattern < end && *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++resume;
        } else {
            return false;
        }
    }
    while (pattern < end && *pattern == '*')
        pattern++;
    return pattern == end;
}

/* A slash may be part of the name, or else it parts the last names of the path. */
static bool fits_path(const char *pattern, const char *const *names, size_t depth)
{
    const char *end = pattern + strlen(pattern);
    for (; depth > 0; depth--) {
        if (fits(pattern, end, names[depth - 1]))
            return true;
        const char *part = end;
        while (part > pattern && part[-1] != '/')
            part--;
        if (part == pattern || !fits(part, end, names[depth - 1]))
            return false;
        end = part - 1;
    }
    return false;
}

static bool any_fits(const json_t *patterns, const char *const *names, size_t depth)
{
    if (json_is_string(patterns))
        return fits_path(json_string_value(patterns), names, depth);
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        if (fits_path(json_string_value(json_array_get(patterns, i)), names, depth))
            return true;
    }
    return false;
}

static bool admits(const json_t *patterns, const char *value)
{
    return !patterns || (value && any_fits(patterns, &value, 1));
}

bool rule_covers_run(const struct rule *rule, char *const fields[FIELD_COUNT])
{
    return admits(rule->benchmark, fields[FIELD_BENCHMARK]) &&
           admits(rule->gpu, fields[FIELD_GPU]) && admits(rule->machine, fields[FIELD_MACHINE]);
}

/* Drops case, spaces and punctuation. Returns the length. */
static size_t fold(const char *text, char out[FOLDED_BYTES])
{
    size_t size = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at && size + 1 < FOLDED_BYTES;
         at++) {
        if (isalnum(*at) || *at == '*' || *at > SCHAR_MAX)
            out[size++] = (char)tolower(*at);
    }
    out[size] = '\0';
    return size;
}

/* Names that differ in a digit or in their last letter are mostly siblings, as scene-a and scene-b.
 */
static bool is_mistyped(const char *typed, const char *name)
{
    size_t size = strlen(typed), at = 0;
    struct suggestion suggestion = {.typed = typed, .typed_size = size};
    suggestion_offer(&suggestion, name);
    if (size < SHORTEST_MISTYPED || !suggestion.best || suggestion.distance != 1)
        return false;
    while (typed[at] && typed[at] == name[at])
        at++;
    return typed[at] && name[at] && (typed[at + 1] || name[at + 1]) &&
           !isdigit((unsigned char)typed[at]) && !isdigit((unsigned char)name[at]);
}

/* People write "RTX 4090" where the driver says "NVIDIA GeForce RTX 4090". */
static bool nearly_fits(const json_t *pattern, enum field field, const char *value)
{
    char typed[FOLDED_BYTES] = "", name[FOLDED_BYTES] = "";
    size_t size = fold(json_string_value(pattern), typed);
    if (size == 0 || fold(value, name) == 0)
        return false;
    return fits(typed, typed + size, name) || is_mistyped(typed, name) ||
           (field == FIELD_GPU && strstr(name + 1, typed));
}

static bool any_nearly_fits(const json_t *patterns, enum field field, const char *value)
{
    bool found = json_is_string(patterns) && nearly_fits(patterns, field, value);
    for (size_t i = 0; i < json_array_size(patterns) && !found; i++)
        found = nearly_fits(json_array_get(patterns, i), field, value);
    return found;
}

enum field rule_near_miss(const struct rule *rule, char *const fields[FIELD_COUNT])
{
    static const enum field KEYS[] = {FIELD_BENCHMARK, FIELD_GPU, FIELD_MACHINE};
    const json_t *patterns[] = {rule->benchmark, rule->gpu, rule->machine};
    enum field missed = FIELD_COUNT;
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const char *value = fields[KEYS[i]];
        if (admits(patterns[i], value))
            continue;
        if (value && !any_nearly_fits(patterns[i], KEYS[i], value))
            return FIELD_COUNT;
        missed = KEYS[i];
    }
    return missed;
}

bool rule_names_series(const struct rule *rule, const char *const *names, size_t depth)
{
    return any_fits(rule->pass, names, depth);
}

struct ruling ruling_none(void)
{
    return (struct ruling){NAN, NAN, IGNORE_UNSAID};
}

void ruling_overlay(struct ruling *ruling, const struct ruling *later)
{
    if (!isnan(later->threshold))
        ruling->threshold = later->threshold;
    if (!isnan(later->budget_ns))
        ruling->budget_ns = later->budget_ns;
    if (later->ignore != IGNORE_UNSAID)
        ruling->ignore = later->ignore;
}

double config_threshold(const struct config *config, char *const fields[FIELD_COUNT])
{
    double threshold = config->threshold;
    for (size_t i = 0; i < config->rule_count; i++) {
        const struct rule *rule = &config->rules[i];
        if (!rule->pass && !rule->total && rule_covers_run(rule, fields))
            threshold = rule->ruling.threshold;
    }
    return threshold;
}

struct ruling config_ruling(const struct config *config, char *const fields[FIELD_COUNT],
                            const char *const *names, size_t depth)
{
    struct ruling ruling = ruling_none();
    for (size_t i = 0; i < config->rule_count; i++) {
        const struct rule *rule = &config->rules[i];
        if (rule_names_series(rule, names, depth) && rule_covers_run(rule, fields))
            ruling_overlay(&ruling, &rule->ruling);
    }
    return ruling;
}
