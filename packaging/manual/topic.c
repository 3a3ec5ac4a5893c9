#include "packaging/manual/topic.h"

#include <ctype.h>
#include <string.h>

#include "clients/cli/help.h"

static void add_flag(struct topic *topic, struct flag flag)
{
    if (topic->flags.count < FLAGS_MAX)
        topic->flags.items[topic->flags.count++] = (struct known_flag){flag, FLAGS_OWN};
}

void topic_of_command(const struct command *command, struct topic *out)
{
    flags_gather(command, &out->flags);
    if (command) {
        out->kind = TOPIC_COMMAND;
        out->command = *command;
        snprintf(out->name, sizeof out->name, "samegear-%s", command->name);
        return;
    }
    out->kind = TOPIC_OVERVIEW;
    out->command = HELP_OVERVIEW;
    out->command.summary = "compare GPU timings at equal performance state";
    snprintf(out->name, sizeof out->name, "samegear");
    add_flag(out, HELP_VERSION_FLAG);
}

/* A line that is indented further than an option goes on with the one before it. */
static void join_wrapped_lines(char *text)
{
    for (char *at = text; (at = strstr(at, "\n   "));) {
        const char *rest = at + strspn(at, "\n ");
        *at++ = ' ';
        memmove(at, rest, strlen(rest) + 1);
    }
}

/* Ends `text` at `separator`, and gives what follows it and any spaces, or NULL. */
static char *cut(char *text, const char *separator)
{
    char *at = strstr(text, separator);
    if (!at)
        return NULL;
    *at = '\0';
    at += strlen(separator);
    return at + strspn(at, " ");
}

/* Such as "db FILE    the database". */
static void add_option(struct topic *topic, char *line)
{
    if (strcmp(line, "help, --version") == 0) {
        add_flag(topic, (struct flag){"help", NULL, "show the options", 'h'});
        add_flag(topic, HELP_VERSION_FLAG);
        return;
    }
    const char *help = cut(line, "  ");
    add_flag(topic, (struct flag){line, cut(line, " "), help ? help : "", 0});
}

bool topic_of_daemon(char *help, struct buffer *about, struct topic *out, struct error *err)
{
    *out = (struct topic){.kind = TOPIC_DAEMON, .name = "samegeard"};
    join_wrapped_lines(help);
    for (char *line = strtok(help, "\n"); line; line = strtok(NULL, "\n")) {
        if (strncmp(line, "  --", 4) == 0)
            add_option(out, line + 4);
        else if (strncmp(line, "Usage:", 6) != 0)
            buffer_print(about, "%s%c", line, line[strlen(line) - 1] == '.' ? '\n' : ' ');
    }
    out->command = (struct command){.operands = "",
                                    .summary = "store, compare and serve GPU timings",
                                    .about = buffer_text(about),
                                    .examples = ""};
    return out->flags.count > 0 || error_input(err, "the daemon's --help lists no option");
}

void topic_print_actions(const struct topic *topic, struct buffer *out)
{
    const char *space = "";
    for (const char *at = topic->command.operands; *at; at += strspn(at, "| ")) {
        if (islower((unsigned char)*at)) {
            buffer_print(out, "%s%.*s", space, (int)strcspn(at, "| "), at);
            space = " ";
        }
        at += strcspn(at, "|");
    }
}

static bool names_a_path(const char *placeholders)
{
    static const char *const WORDS[] = {"FILE", "FOLDER", "PATH", "LIBRARY", "PROGRAM"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (strstr(placeholders, WORDS[i]))
            return true;
    }
    return false;
}

bool topic_takes_files(const struct topic *topic)
{
    return topic->command.groups & FLAGS_IMPORTER || names_a_path(topic->command.operands);
}

bool topic_runs_program(const struct topic *topic)
{
    return strstr(topic->command.operands, "-- PROGRAM");
}

bool flag_takes_file(const struct flag *flag)
{
    return flag->value_name && names_a_path(flag->value_name);
}
