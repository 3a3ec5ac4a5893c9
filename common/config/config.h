/* config: samegear.json, a project's thresholds, budgets and ignored passes. The command line and
 * the daemon read it with this one parser. It has a folder of its own because it needs jansson,
 * which the client libraries must not. A parsed config is constant, and may be shared by threads.
 */
#ifndef GEAR_CONFIG_H
#define GEAR_CONFIG_H
#include <jansson.h>

#include "common/fields.h"

#define CONFIG_FILE_NAME "samegear.json"

/* What some rules say of a series. NAN, or IGNORE_UNSAID, is left to others. */
struct ruling {
    double threshold, budget_ns;
    enum {
        IGNORE_UNSAID,
        IGNORE_NO,
        IGNORE_YES
    } ignore;
};

struct rule {
    /* Each is a pattern, an array of them, or NULL. */
    const json_t *pass, *benchmark, *gpu, *machine;
    bool total; /* it is about the frame's total GPU time */
    struct ruling ruling;
};

struct config {
    json_t *json;     /* NULL for a run without a config */
    double threshold; /* or NAN */
    struct rule *rules;
    size_t rule_count;
};

/* NULL or "" gives a config that says nothing, and so does a failure. The message names the line
 * or the member, but not the file. Free *out either way. */
bool config_parse(const char *text, struct config *out, struct error *err);
void config_free(struct config *config);

/* Only checks the text of a run's field. */
bool config_check(const char *text, struct error *err);

/* Whether two texts say the same, however they are laid out. Either may be NULL. */
bool config_texts_agree(const char *a, const char *b);

/* Below, `fields` are those of a run, and `names` a series' path from its outermost parent. */

/* The default for that run: the file's, or that of a rule without passes. NAN if there is none. */
double config_threshold(const struct config *config, char *const fields[FIELD_COUNT]);

bool rule_covers_run(const struct rule *rule, char *const fields[FIELD_COUNT]);

/* For a rule that does not cover the run: the field whose pattern seems meant for it all the same,
 * or which the run lacks. FIELD_COUNT if the rule is plainly for other runs. */
enum field rule_near_miss(const struct rule *rule, char *const fields[FIELD_COUNT]);

bool rule_names_series(const struct rule *rule, const char *const *names, size_t depth);

/* Whatever `later` says replaces what `ruling` said. */
void ruling_overlay(struct ruling *ruling, const struct ruling *later);
struct ruling ruling_none(void);

/* What the rules that name this series say. What it inherits from its parents is not included. */
struct ruling config_ruling(const struct config *config, char *const fields[FIELD_COUNT],
                            const char *const *names, size_t depth);

#endif
