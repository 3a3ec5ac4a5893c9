#include <string.h>

#include "packaging/manual/writers.h"

/* For use between single quotes, in a specification of _arguments or _describe. */
static void put_text(const char *text, struct buffer *out)
{
    for (; *text; text++) {
        if (*text == '\'')
            buffer_print(out, "'\\''");
        else if (*text != '`')
            buffer_print(out, "%s%c", strchr("\\[]:", *text) ? "\\" : "", *text);
    }
}

static void put_spelling(const struct flag *flag, const char *spelling, struct buffer *out)
{
    bool is_joined = flag->value_name && spelling[1] == '-';
    buffer_print(out, " \\\n        '*%s%s[", spelling, is_joined ? "=" : "");
    put_text(flag->help, out);
    buffer_print(out, "]");
    if (flag->value_name) {
        buffer_print(out, ":");
        put_text(flag->value_name, out);
        buffer_print(out, ":%s", flag_takes_file(flag) ? "_files" : " ");
    }
    buffer_print(out, "'");
}

static void put_operands(const struct topic *topic, struct buffer *out)
{
    struct buffer actions = {0};
    topic_print_actions(topic, &actions);
    if (actions.size)
        buffer_print(out, " \\\n        '1:action:(%s)'", actions.bytes);
    buffer_free(&actions);
    if (topic->kind == TOPIC_OVERVIEW)
        buffer_print(out, " \\\n        '(-)1: :_samegear_commands' '(-)*:: :_samegear_dispatch'");
    else if (topic_runs_program(topic))
        buffer_print(out, " \\\n        '(-)*:: :_normal'");
    else if (topic->command.most_operands > 0)
        buffer_print(out, " \\\n        '*: :%s'", topic_takes_files(topic) ? "_files" : " ");
}

static void put_topic(const struct topic *topic, struct buffer *out)
{
    buffer_print(out, "_%s-arguments() {\n    _arguments -S", topic->name);
    for (size_t i = 0; i < topic->flags.count; i++) {
        const struct flag *flag = &topic->flags.items[i].flag;
        put_spelling(flag, flag_spelling(flag->key).text, out);
        if (flag->letter)
            put_spelling(flag, (char[]){'-', flag->letter, '\0'}, out);
    }
    put_operands(topic, out);
    buffer_print(out, "\n}\n\n");
}

static void put_commands(struct buffer *out)
{
    buffer_print(out, "_samegear_commands() {\n    local -a known=(\n");
    for (size_t i = 0; command_at(i); i++) {
        buffer_print(out, "        '%s:", command_at(i)->name);
        put_text(command_at(i)->summary, out);
        buffer_print(out, "'\n");
    }
    buffer_print(out, "    )\n    _describe command known\n}\n\n"
                      "_samegear_dispatch() {\n"
                      "    local name=_samegear-${words[1]}-arguments\n"
                      "    (( $+functions[$name] )) && $name\n}\n\n");
}

void write_zsh(const struct topic *topics, size_t count, struct buffer *out)
{
    buffer_print(out, "#compdef %s\n\n", topics[0].name);
    if (topics[0].kind == TOPIC_OVERVIEW)
        put_commands(out);
    for (size_t i = 0; i < count; i++)
        put_topic(&topics[i], out);
    buffer_print(out, "_%s-arguments\n", topics[0].name);
}
