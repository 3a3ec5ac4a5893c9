#include <string.h>

#include "clients/cli/help.h"
#include "common/version.h"
#include "packaging/manual/writers.h"

static const char ENVIRONMENT[] =
    "`SAMEGEAR_URL` names the daemon, and `SAMEGEAR_TOKEN` holds the token for a shared one.\n"
    "Each field of a new run has a variable, such as `SAMEGEAR_PROJECT` for `--project`. The flag "
    "outranks it.\n"
    "`NO_COLOR` turns colours off.";

static const char DATA_FOLDER[] = "The data folder is `$XDG_DATA_HOME` or `~/.local/share` on "
                                  "Linux, and `~/Library/Application Support` on macOS.";

/* What roff would read as a request, or set as a sign that cannot be pasted into a shell. */
static const char *escape_of(char letter)
{
    switch (letter) {
    case '\\':
        return "\\e";
    case '-':
        return "\\-";
    case '\'':
        return "\\(aq";
    case '"':
        return "\\(dq";
    case '~':
        return "\\(ti";
    case '^':
        return "\\(ha";
    default:
        return NULL;
    }
}

/* `Code` becomes bold, and each \n becomes `line_break`. */
static void put_lines(struct buffer *out, const char *text, const char *line_break)
{
    bool bold = false;
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n'))
            buffer_print(out, "\\&");
        if (*at == '`')
            buffer_print(out, "%s", (bold = !bold) ? "\\fB" : "\\fR");
        else if (*at == '\n')
            buffer_print(out, "%s", at[1] ? line_break : "");
        else if (escape_of(*at))
            buffer_print(out, "%s", escape_of(*at));
        else
            buffer_append(out, at, 1);
    }
}

static void put(struct buffer *out, const char *before, const char *text, const char *after)
{
    buffer_print(out, "%s", before);
    put_lines(out, text, "\n.PP\n");
    buffer_print(out, "%s", after);
}

static void put_synopsis(const struct topic *topic, struct buffer *out)
{
    buffer_print(out, ".SH SYNOPSIS\n");
    if (topic->kind == TOPIC_DAEMON)
        buffer_print(out, "\\fBsamegeard\\fR [\\fIOPTION\\fR]...\n");
    else
        put(out, "\\fBsamegear ", topic->command.name, "\\fR [\\fIFLAG\\fR]...\n");
    if (*topic->command.operands)
        put(out, "", topic->command.operands, "\n");
}

static void put_flag(const struct flag *flag, struct buffer *out)
{
    buffer_print(out, ".TP\n");
    if (flag->letter)
        buffer_print(out, "\\fB\\-%c\\fR, ", flag->letter);
    put(out, "\\fB", flag_spelling(flag->key).text, "\\fR");
    if (flag->value_name)
        put(out, " \\fI", flag->value_name, "\\fR");
    put(out, "\n", flag->help, "\n");
}

static void put_flags(const struct topic *topic, struct buffer *out)
{
    buffer_print(out, ".SH OPTIONS\n");
    struct help_section section;
    for (size_t n = 0; (section = help_section_at(&topic->command, n)).groups; n++) {
        const char *heading = n > 0 ? section.heading : NULL;
        for (size_t i = 0; i < topic->flags.count; i++) {
            if (!(topic->flags.items[i].group & section.groups))
                continue;
            if (heading)
                put(out, ".SS \"", heading, "\"\n");
            heading = NULL;
            put_flag(&topic->flags.items[i].flag, out);
        }
    }
}

static void put_commands(struct buffer *out)
{
    buffer_print(out, ".SH COMMANDS\n");
    for (size_t i = 0; command_at(i); i++) {
        put(out, ".TP\n.BR samegear\\-", command_at(i)->name, " (1)\n");
        put(out, "", command_at(i)->summary, "\n");
    }
}

static void put_examples(const char *lines, struct buffer *out)
{
    buffer_print(out, ".SH EXAMPLES\n.nf\n");
    put_lines(out, lines, "\n");
    buffer_print(out, "\n.fi\n");
}

static void put_references(const struct topic *topic, struct buffer *out)
{
    buffer_print(out, ".SH \"SEE ALSO\"\n.BR %s (1)\n.PP\n",
                 topic->kind == TOPIC_OVERVIEW ? "samegeard" : "samegear");
    buffer_print(out, "The whole manual, as Markdown, starts at\n.IR @DOCDIR@/README.md .\n");
}

/* The date is left out, so that equal sources give equal pages. */
void write_man_page(const struct topic *topic, struct buffer *out)
{
    put(out, ".TH ", topic->name,
        " 1 \"\" \"samegear " SAMEGEAR_VERSION "\" \"samegear manual\"\n");
    put(out, ".nh\n.ad l\n.SH NAME\n", topic->name, " \\- ");
    put(out, "", topic->command.summary, "\n");
    put_synopsis(topic, out);
    put(out, ".SH DESCRIPTION\n", topic->command.about, "\n");
    if (topic->kind == TOPIC_OVERVIEW)
        put_commands(out);
    put_flags(topic, out);
    if (topic->kind == TOPIC_OVERVIEW) {
        put(out, ".SH ENVIRONMENT\n", ENVIRONMENT, "\n");
        put(out, ".SH \"EXIT STATUS\"\n", HELP_EXIT_STATUS, "\n");
    } else if (topic->kind == TOPIC_DAEMON) {
        put(out, ".SH FILES\n", DATA_FOLDER, "\n");
    }
    if (*topic->command.examples)
        put_examples(topic->command.examples, out);
    put_references(topic, out);
}
