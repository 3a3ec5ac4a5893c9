#include "clients/cli/flags.h"

#include <assert.h>
#include <string.h>

#include "clients/cli/api.h"
#include "clients/importer/importer.h"
#include "common/fields.h"

static const struct known_flag SHARED[] = {
    {{FIELD_TAG_KEY, "TAG", "a label; may be repeated", 0}, FLAGS_FIELDS},
    {{"condition", "NAME=VALUE", "what a fair comparison needs equal; may be repeated", 0},
     FLAGS_FIELDS},
    {{"started_at", "TIME", "when it was recorded, such as 2026-03-01T12:00:00Z", 0}, FLAGS_ORIGIN},
    {{"no_git", NULL, "take nothing from git or the CI system", 0}, FLAGS_GIT},
    {{"url", "URL", "the daemon; else SAMEGEAR_URL, or " API_DEFAULT_URL, 0}, FLAGS_COMMON},
    {{"json", NULL, "print what the API returns", 0}, FLAGS_COMMON},
    {{"help", NULL, "show this help", 'h'}, FLAGS_COMMON},
};

static void add(struct flags *flags, struct flag flag, enum flag_group group)
{
    for (size_t i = 0; i < flags->count; i++) {
        if (strcmp(flags->items[i].flag.key, flag.key) == 0)
            return;
    }
    assert(flags->count < FLAGS_MAX);
    flags->items[flags->count++] = (struct known_flag){flag, group};
}

static struct flag field_flag(enum field field)
{
    if (field == FIELD_CONFIG)
        return (struct flag){field_name(field), "FILE",
                             "rules other than the project's samegear.json; empty for none", 0};
    const char *value_name = field == FIELD_DIRTY ? NULL : field == FIELD_BUDGET_NS ? "N" : "TEXT";
    return (struct flag){field_name(field), value_name, field_help(field), 0};
}

void flags_gather(const struct command *command, struct flags *out)
{
    out->count = 0;
    unsigned groups = FLAGS_COMMON | (command ? command->groups : 0);
    const char *left_out = command && command->without_field ? command->without_field : "";
    for (const struct flag *own = command ? command->flags : NULL; own && own->key; own++)
        add(out, *own, FLAGS_OWN);
    const struct import_option *option;
    for (size_t i = 0; groups & FLAGS_IMPORTER && (option = importer_option_at(i)); i++)
        add(out, (struct flag){option->key, option->value_name, option->help, 0}, FLAGS_IMPORTER);
    for (enum field field = 0; groups & FLAGS_FIELDS && field < FIELD_COUNT; field++) {
        if (strcmp(field_name(field), left_out) != 0)
            add(out, field_flag(field), FLAGS_FIELDS);
    }
    for (size_t i = 0; i < COUNT_OF(SHARED); i++) {
        if (groups & SHARED[i].group)
            add(out, SHARED[i].flag, SHARED[i].group);
    }
}

static bool is_named(const struct flag *flag, const char *word)
{
    if (word[1] != '-')
        return flag->letter && word[1] == flag->letter && (!word[2] || word[2] == '=');
    const char *key = flag->key;
    for (word += 2; *key && (*word == *key || (*word == '-' && *key == '_')); word++)
        key++;
    return !*key && (!*word || *word == '=');
}

const struct known_flag *flags_find(const struct flags *flags, const char *word)
{
    for (size_t i = 0; i < flags->count; i++) {
        if (is_named(&flags->items[i].flag, word))
            return &flags->items[i];
    }
    return NULL;
}

struct short_text flag_spelling(const char *key)
{
    struct short_text out;
    snprintf(out.text, sizeof out.text, "--%s", key);
    for (char *at = out.text; (at = strchr(at, '_'));)
        *at = '-';
    return out;
}
