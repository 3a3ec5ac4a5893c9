#include "clients/cli/run_settings.h"

#include <stdlib.h>
#include <string.h>

#include "clients/cli/checkout/provenance.h"
#include "clients/cli/config_file.h"
#include "common/fields.h"

bool run_settings_add(struct run_settings *settings, const char *key, const char *value,
                      struct error *err)
{
    if (field_key_is_known(key) && !field_check(key, value, err))
        return false;
    size_t key_size = strlen(key) + 1, value_size = strlen(value) + 1;
    char *copy = malloc(key_size + value_size);
    struct import_setting *setting = copy ? ARRAY_PUSH(settings->items, settings->count) : NULL;
    if (!setting) {
        free(copy);
        return error_memory(err);
    }
    *setting = (struct import_setting){memcpy(copy, key, key_size),
                                       memcpy(copy + key_size, value, value_size)};
    return true;
}

const char *run_settings_value(const struct run_settings *settings, const char *key)
{
    for (size_t i = settings->count; i-- > 0;) {
        if (strcmp(settings->items[i].key, key) == 0)
            return settings->items[i].value;
    }
    return NULL;
}

static bool add_condition(struct run_settings *settings, const char *text, struct error *err)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return error_input(err, "--condition is \"%.80s\"; write it like resolution=1920x1080",
                           text);
    struct buffer key = {0};
    buffer_print(&key, FIELD_CONDITION_PREFIX "%.*s", (int)(equals - text), text);
    bool ok =
        key.failed ? error_memory(err) : run_settings_add(settings, key.bytes, equals + 1, err);
    buffer_free(&key);
    return ok;
}

bool run_settings_add_flags(struct run_settings *settings, const struct arguments *arguments,
                            unsigned groups, struct error *err)
{
    for (size_t i = 0; i < arguments->flag_count; i++) {
        const struct given_flag *flag = &arguments->flags[i];
        if (!(flag->group & groups) || strcmp(flag->key, field_name(FIELD_CONFIG)) == 0)
            continue;
        if (strcmp(flag->key, "condition") == 0
                ? !add_condition(settings, flag->value, err)
                : !run_settings_add(settings, flag->key, flag->value, err))
            return false;
    }
    return true;
}

/* Unlike the other fields, it is given as a file. */
static bool add_config(struct run_settings *settings, const struct arguments *arguments,
                       struct error *err)
{
    const char *key = field_name(FIELD_CONFIG), *named = arguments_value(arguments, key);
    const char *variable = getenv(field_variable(FIELD_CONFIG));
    if (!named && variable && *variable)
        named = variable;
    struct buffer text = {0};
    bool ok =
        config_file_read(named, &text, err) &&
        (!(named || text.size > 0) || run_settings_add(settings, key, buffer_text(&text), err));
    buffer_free(&text);
    return ok;
}

bool run_settings_gather(struct run_settings *settings, const struct arguments *arguments,
                         struct error *err)
{
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        /* CI systems export an unset variable as empty, which would clear the file's own field. */
        const char *value = getenv(field_variable(field));
        if (field != FIELD_CONFIG && value && *value &&
            !arguments_value(arguments, field_name(field)) &&
            !run_settings_add(settings, field_name(field), value, err))
            return error_at(err, "%s", field_variable(field));
    }
    bool uses_git = arguments->command->groups & FLAGS_GIT && provenance_is_wanted(arguments);
    return add_config(settings, arguments, err) &&
           run_settings_add_flags(settings, arguments, FLAGS_IMPORTER | FLAGS_FIELDS | FLAGS_ORIGIN,
                                  err) &&
           (!uses_git || provenance_add(settings, err));
}

void run_settings_free(struct run_settings *settings)
{
    for (size_t i = 0; i < settings->count; i++)
        free((char *)settings->items[i].key);
    free(settings->items);
}
