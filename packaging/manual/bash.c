#include "packaging/manual/writers.h"

static bool is_any(const struct flag *flag)
{
    (void)flag;
    return true;
}

static bool takes_value(const struct flag *flag)
{
    return flag->value_name;
}

static void put_flags(const struct topic *topic, const char *variable,
                      bool (*is_wanted)(const struct flag *), struct buffer *out)
{
    buffer_print(out, "        %s=' ", variable);
    for (size_t i = 0; i < topic->flags.count; i++) {
        const struct flag *flag = &topic->flags.items[i].flag;
        if (!is_wanted(flag))
            continue;
        buffer_print(out, "%s ", flag_spelling(flag->key).text);
        if (flag->letter)
            buffer_print(out, "-%c ", flag->letter);
    }
    buffer_print(out, "'\n");
}

static void put_topic(const struct topic *topic, struct buffer *out)
{
    buffer_print(out, "    %s)\n", topic->name);
    put_flags(topic, "flags", is_any, out);
    put_flags(topic, "with_value", takes_value, out);
    put_flags(topic, "with_file", flag_takes_file, out);
    buffer_print(out, "        first='");
    for (size_t i = 0; topic->kind == TOPIC_OVERVIEW && command_at(i); i++)
        buffer_print(out, "%s ", command_at(i)->name);
    topic_print_actions(topic, out);
    const char *operands = topic_takes_files(topic) ? "files" : "text";
    buffer_print(out, "'\n        operands=%s\n        ;;\n",
                 topic_runs_program(topic) ? "program" : operands);
}

void write_bash(const struct topic *topics, size_t count, struct buffer *out)
{
    const char *program = topics[0].name;
    buffer_print(out, "# Bash completion for %s.\n\n_%s_describe() {\n    case $1 in\n", program,
                 program);
    for (size_t i = 0; i < count; i++)
        put_topic(&topics[i], out);
    buffer_print(out, "    *) return 1 ;;\n    esac\n}\n\n");
    buffer_print(out, "_%s() { _samegear_complete %s; }\ncomplete -o default -F _%s %s\n\n",
                 program, program, program, program);
}
