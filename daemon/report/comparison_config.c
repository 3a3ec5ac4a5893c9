#include "daemon/report/comparison_words.h"

enum {
    MOST_UNMATCHED = 10,
};

static bool any_differs(const struct comparison *comparison, enum side side, const char *used)
{
    for (size_t i = 0; i < comparison->run_counts[side]; i++) {
        if (!config_texts_agree(used, comparison->runs[side][i].head.fields[FIELD_CONFIG]))
            return true;
    }
    return false;
}

/* A change can loosen the very gate that it has to pass, and its reviewer should know. */
static void warn_of_difference(const struct comparison *comparison, struct buffer *list)
{
    const char *used = comparison->runs[CANDIDATE]->head.fields[FIELD_CONFIG];
    if (any_differs(comparison, CANDIDATE, used))
        WORDS_ITEM(list, "The candidate's runs differ in their " CONFIG_FILE_NAME
                         "; that of the first was used.");
    else if (!any_differs(comparison, BASELINE, used))
        return;
    else if (used)
        WORDS_ITEM(list, "The candidate's " CONFIG_FILE_NAME " differs from the baseline's; the "
                         "candidate's thresholds, budgets and ignored passes were used.");
    else
        WORDS_ITEM(list, "The baseline has a " CONFIG_FILE_NAME " and the candidate has none, so "
                         "no rules were used.");
}

static void say_unmatched(const struct rule *rule, size_t number, struct buffer *list)
{
    const json_t *first = json_is_array(rule->pass) ? json_array_get(rule->pass, 0) : rule->pass;
    buffer_print(list, "Rule %zu of " CONFIG_FILE_NAME " ", number);
    if (rule->total)
        WORDS_ITEM(list, "is for the total GPU time, which the candidate does not have.");
    else
        WORDS_ITEM(list,
                   "(\"%.100s\"%s) matches no series, so it has no effect. Correct the name, or "
                   "say which \"benchmark\" it is for.",
                   json_string_value(first), json_array_size(rule->pass) > 1 ? " and others" : "");
}

/* A slip here takes a budget away without a trace. */
static void warn_of_near_misses(const struct comparison *comparison, struct buffer *list)
{
    char *const *fields = comparison->runs[CANDIDATE]->head.fields;
    for (size_t i = 0, count = 0; i < comparison->config.rule_count && count < MOST_UNMATCHED;
         i++) {
        enum field field = rule_near_miss(&comparison->config.rules[i], fields);
        if (field == FIELD_COUNT)
            continue;
        count++;
        buffer_print(list, "Rule %zu of " CONFIG_FILE_NAME " was skipped: ", i + 1);
        if (fields[field])
            WORDS_ITEM(list,
                       "its %s is close to this run's \"%.100s\", but must match all of it, "
                       "case included.",
                       field_name(field), fields[field]);
        else
            WORDS_ITEM(list, "it is for a certain %s, and this run names none.", field_name(field));
    }
}

void words_config_warnings(const struct comparison *comparison, struct buffer *list)
{
    warn_of_difference(comparison, list);
    warn_of_near_misses(comparison, list);
    size_t count = 0;
    for (size_t i = 0; comparison->row_count > 0 && i < comparison->config.rule_count; i++) {
        if (comparison->rule_uses[i] == RULE_UNMATCHED && ++count <= MOST_UNMATCHED)
            say_unmatched(&comparison->config.rules[i], i + 1, list);
    }
    if (count > MOST_UNMATCHED)
        WORDS_ITEM(list, "%zu more rules match no series.", count - MOST_UNMATCHED);
}
