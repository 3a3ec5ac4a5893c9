#include "packaging/manual/writers.h"

/* Whether the first operand so far is the argument. Before the command, only --url has a value. */
static const char IS_COMMAND[] =
    "function __samegear_is -a wanted\n"
    "    argparse --ignore-unknown url= -- (commandline -opc) 2>/dev/null\n"
    "    set -l words (string match -v -- '-*' $argv)\n"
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

static void put_operands(const struct topic *topic, struct buffer *out)
{
    put_start(topic, out);
    buffer_print(out, "%s\n", topic_takes_files(topic) ? " -F" : " -f");
    struct buffer actions = {0};
    topic_print_actions(topic, &actions);
    if (actions.size)
        buffer_print(out,
                     "complete -c samegear -n '__samegear_is %s; and not "
                     "__fish_seen_subcommand_from %s' -a '%s'\n",
                     topic->command.name, actions.bytes, actions.bytes);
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
                 topics[0].kind == TOPIC_OVERVIEW ? IS_COMMAND : "");
    for (const struct topic *topic = topics; topic < topics + count; topic++) {
        put_operands(topic, out);
        for (size_t i = 0; i < topic->flags.count; i++) {
            put_start(topic, out);
            put_flag(&topic->flags.items[i].flag, out);
        }
    }
}
