#include "clients/cli/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "clients/cli/flags.h"
#include "clients/importer/core/decimal.h"
#include "common/suggest.h"

#define MAX_SECONDS 86400

/* What other tools call our commands. They are only suggested, which leaves the words free. */
static const struct {
    const char *word, *command;
} SYNONYMS[] = {
    {"list", "runs"},   {"ls", "runs"},       {"diff", "compare"}, {"cmp", "compare"},
    {"rm", "delete"},   {"remove", "delete"}, {"info", "show"},    {"view", "show"},
    {"push", "import"}, {"upload", "import"}, {"load", "import"},  {"gpus", "devices"},
};

struct parser {
    const char *const *next;
    struct arguments *out;
    struct flags known;
};

static bool unknown_command(const char *word, struct error *err)
{
    struct suggestion suggestion = {.typed = word, .typed_size = strlen(word)};
    for (size_t i = 0; command_at(i); i++)
        suggestion_offer(&suggestion, command_at(i)->name);
    for (size_t i = 0; i < COUNT_OF(SYNONYMS); i++) {
        if (strcmp(word, SYNONYMS[i].word) == 0)
            suggestion.best = SYNONYMS[i].command;
    }
    if (suggestion.best)
        return error_input(err, "there is no command \"%.80s\"; did you mean `samegear %s`?", word,
                           suggestion.best);
    return error_input(err, "there is no command \"%.80s\"; `samegear --help` lists them", word);
}

static bool take_command(struct parser *parser, const char *word, struct error *err)
{
    if (strcmp(word, "help") == 0)
        return parser->out->help = true;
    if (strcmp(word, "version") == 0)
        return parser->out->version = true;
    for (size_t i = 0; command_at(i); i++) {
        if (strcmp(command_at(i)->name, word) == 0) {
            parser->out->command = command_at(i);
            flags_gather(command_at(i), &parser->known);
            return true;
        }
    }
    return unknown_command(word, err);
}

static bool take_operand(struct parser *parser, const char *word, struct error *err)
{
    if (!parser->out->command)
        return take_command(parser, word, err);
    const char **operand = ARRAY_PUSH(parser->out->operands, parser->out->operand_count);
    if (!operand)
        return error_memory(err);
    *operand = word;
    return true;
}

static bool unknown_flag(const struct parser *parser, const char *word, struct error *err)
{
    const struct command *command = parser->out->command;
    const char *name = word + strspn(word, "-");
    struct suggestion suggestion = {.typed = name, .typed_size = strcspn(name, "=")};
    for (size_t i = 0; i < parser->known.count; i++)
        suggestion_offer(&suggestion, parser->known.items[i].flag.key);
    if (!command)
        suggestion_offer(&suggestion, "version");

    int size = (int)strcspn(word, "=");
    size = size < 80 ? size : 80;
    if (suggestion.best)
        return error_input(err, "there is no flag %.*s; did you mean %s?", size, word,
                           flag_spelling(suggestion.best).text);
    if (!command)
        return error_input(err, "%.*s needs a command before it; `samegear --help` lists them",
                           size, word);
    if (parser->out->operand_count > 0 && strncmp(command->operands, "-- ", 3) == 0)
        return error_input(err, "%s has no flag %.*s; put -- before a program that takes flags",
                           command->name, size, word);
    return error_input(err, "%s has no flag %.*s; `samegear %s --help` lists them", command->name,
                       size, word, command->name);
}

static bool is_boolean(const char *word)
{
    return word && (strcmp(word, "true") == 0 || strcmp(word, "false") == 0);
}

static bool take_value(struct parser *parser, const struct flag *flag, const char *word,
                       const char **value, struct error *err)
{
    const char *equals = strchr(word, '='), *following = *parser->next;
    if (equals)
        *value = equals + 1;
    else if (flag->value_name ? following && strncmp(following, "--", 2) != 0
                              : is_boolean(following))
        *value = *parser->next++;
    else if (flag->value_name)
        return error_input(err, "%s needs a value: %s", flag_spelling(flag->key).text, flag->help);
    else
        *value = "true";
    return flag->value_name || is_boolean(*value) ||
           error_input(err, "%s is \"%.80s\"; give it alone, or with true or false",
                       flag_spelling(flag->key).text, *value);
}

static bool take_flag(struct parser *parser, const char *word, struct error *err)
{
    if (!parser->out->command && strcmp(word, "--version") == 0)
        return parser->out->version = true;
    const struct known_flag *known = flags_find(&parser->known, word);
    if (!known)
        return unknown_flag(parser, word, err);
    const char *value;
    if (!take_value(parser, &known->flag, word, &value, err))
        return false;
    struct given_flag *given = ARRAY_PUSH(parser->out->flags, parser->out->flag_count);
    if (!given)
        return error_memory(err);
    *given = (struct given_flag){known->flag.key, value, known->group};
    return true;
}

static bool check_operands(const struct arguments *arguments, struct error *err)
{
    const struct command *command = arguments->command;
    if (arguments->operand_count < command->least_operands)
        return error_input(err, "%s needs %s, as in `%.*s`", command->name, command->operands,
                           (int)strcspn(command->examples, "\n"), command->examples);
    if (arguments->operand_count > command->most_operands)
        return error_input(err, "\"%.80s\" is one argument too many: %s takes %s; see its --help",
                           arguments->operands[command->most_operands], command->name,
                           command->most_operands ? command->operands : "only flags");
    return true;
}

/* A script that asked for JSON needs the failure as JSON, wherever it put the flag. */
static void take_later_json_flag(struct parser *parser)
{
    struct error ignored;
    while (*parser->next && strcmp(*parser->next, "--") != 0) {
        const char *word = *parser->next++;
        if (strncmp(word, "--json", strlen("--json")) == 0)
            take_flag(parser, word, &ignored);
    }
}

bool arguments_parse(const char *const *words, struct arguments *out, struct error *err)
{
    *out = (struct arguments){0};
    struct parser parser = {.next = words, .out = out};
    flags_gather(NULL, &parser.known);
    for (bool flags_ended = false; *parser.next;) {
        const char *word = *parser.next++;
        bool is_flag = !flags_ended && word[0] == '-' && word[1] && word[1] != ',';
        if (is_flag && strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (!(is_flag ? take_flag : take_operand)(&parser, word, err)) {
            if (!flags_ended)
                take_later_json_flag(&parser);
            return false;
        }
    }
    out->help |= arguments_switch(out, "help");
    return out->help || out->version || !out->command || check_operands(out, err);
}

void arguments_free(struct arguments *arguments)
{
    free(arguments->flags);
    free((void *)arguments->operands);
}

const char *arguments_value(const struct arguments *arguments, const char *key)
{
    for (size_t i = arguments->flag_count; i-- > 0;) {
        if (strcmp(arguments->flags[i].key, key) == 0)
            return arguments->flags[i].value;
    }
    return NULL;
}

bool arguments_switch(const struct arguments *arguments, const char *key)
{
    const char *value = arguments_value(arguments, key);
    return value && strcmp(value, "true") == 0;
}

bool arguments_limit(const struct arguments *arguments, const char *lifted_by, size_t *limit,
                     struct error *err)
{
    const char *text = arguments_value(arguments, "limit");
    if (arguments_switch(arguments, lifted_by)) {
        *limit = SIZE_MAX;
        return !text || error_input(err, "give either --%s or --limit", lifted_by);
    }
    if (!text)
        return true;
    *limit = text[strspn(text, "0123456789")] ? 0 : strtoul(text, NULL, 10);
    return *limit > 0 || error_input(err, "--limit is \"%.80s\"; use a whole number from 1", text);
}

bool arguments_seconds(const struct arguments *arguments, const char *key, int64_t *out_ns,
                       struct error *err)
{
    const char *text = arguments_value(arguments, key);
    if (!text)
        return true;
    struct decimal number;
    size_t size = decimal_read(view_of(text), &number);
    enum time_unit unit = text[size] ? time_unit_named(view_of(text + size)) : UNIT_S;
    return (size > 0 && unit != UNIT_UNKNOWN && !number.negative &&
            decimal_scale(number, unit, out_ns) && *out_ns <= MAX_SECONDS * NS_PER_S) ||
           error_input(err, "%s is \"%.80s\"; use a number of seconds, such as 2.5, up to %d",
                       flag_spelling(key).text, text, MAX_SECONDS);
}
