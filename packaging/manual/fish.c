#include "packaging/manual/writers.h"

/* The first prints the program and its operands so far, given the flags that take a value. Before
 * the command, only --url does. */
static const char FUNCTIONS[] =
    "function __samegear_words\n"
    "    argparse --ignore-unknown $argv -- (commandline -opc) 2>/dev/null\n"
    "    string match -v -- '-*' $argv\n"
    "end\n\n"
    "function __samegear_is -a wanted\n"
    "    set -l words (__samegear_words url=)\n"
    "    test \"$words[2]\" = \"$wanted\"\n"
    "end\n\n";

static void put_description(const char *text, struct buffer *out)
{
    buffer_print(out, " -d '");
    for (; *text; text++) {
        if (*text != '`')
            buffer_print(out, "%s%c", *text == '\'' || *text == '\\' ? "\\" : "", *text);
    }
    buffer_print(out, "'\n");
}

static void put_start(const struct topic *topic, struct buffer *out)
{
    if (topic->kind == TOPIC_DAEMON)
        buffer_print(out, "complete -c samegeard");
    else if (topic->kind == TOPIC_OVERVIEW)
        buffer_print(out, "complete -c samegear -n __samegear_is");
    else
        buffer_print(out, "complete -c samegear -n '__samegear_is %s'", topic->command.name);
}

static void put_flag(const struct flag *flag, struct buffer *out)
{
    buffer_print(out, " -l %s", &flag_spelling(flag->key).text[2]);
    if (flag->letter)
        buffer_print(out, " -s %c", flag->letter);
    if (flag->value_name)
        buffer_print(out, "%s", flag_takes_file(flag) ? " -r -F" : " -x");
    put_description(flag->help, out);
}

static void put_actions(const struct topic *topic, const char *actions, struct buffer *out)
{
    buffer_print(out, "complete -c samegear -n '__samegear_is %s; and test (__samegear_words",
                 topic->command.name);
    for (size_t i = 0; i < topic->flags.count; i++) {
        const struct flag *flag = &topic->flags.items[i].flag;
        if (flag->value_name)
            buffer_print(out, " %s=", &flag_spelling(flag->key).text[2]);
    }
    buffer_print(out, " | count) = 2' -a '%s'\n", actions);
}

static void put_operands(const struct topic *topic, struct buffer *out)
{
    put_start(topic, out);
    buffer_print(out, "%s\n", topic_takes_files(topic) ? " -F" : " -f");
    struct buffer actions = {0};
    topic_print_actions(topic, &actions);
    if (actions.size)
        put_actions(topic, actions.bytes, out);
    buffer_free(&actions);
    for (size_t i = 0; topic->kind == TOPIC_OVERVIEW && command_at(i); i++) {
        put_start(topic, out);
        buffer_print(out, " -a %s", command_at(i)->name);
        put_description(command_at(i)->summary, out);
    }
}

void write_fish(const struct topic *topics, size_t count, struct buffer *out)
{
    buffer_print(out, "# Fish completion for %s.\n\n%s", topics[0].name,
                 topics[0].kind == TOPIC_OVERVIEW ? FUNCTIONS : "");
    for (const struct topic *topic = topics; topic < topics + count; topic++) {
        put_operands(topic, out);
        for (size_t i = 0; i < topic->flags.count; i++) {
            put_start(topic, out);
            put_flag(&topic->flags.items[i].flag, out);
        }
    }
}
