#include "clients/cli/help.h"

#include <string.h>

#include "clients/cli/flags.h"

enum {
    HELP_COLUMNS = 100, /* help is read by people, even through a pipe */
    FLAG_COLUMNS = 24,
    COMMAND_COLUMNS = 10,
};

const struct command HELP_OVERVIEW = {
    .name = "COMMAND",
    .operands = "",
    .about = "Tells whether a shader change really made the GPU faster.",
    .examples = "samegear compare before.csv after.csv\n"
                "samegear import --benchmark sponza trace.json\n"
                "samegear compare --help",
};

const struct flag HELP_VERSION_FLAG = {"version", NULL, "show the version", 0};

const char HELP_EXIT_STATUS[] = "0 fine; 1 a regression; 2 an error, or runs that cannot be "
                                "compared; 3 undecided under --strict.";

struct help_section help_section_at(const struct command *command, size_t index)
{
    const struct help_section sections[] = {
        {FLAGS_OWN | FLAGS_COMMON, "Flags"},
        {FLAGS_IMPORTER, "Reading files"},
        {FLAGS_FIELDS | FLAGS_ORIGIN | FLAGS_GIT, command->fields_heading},
        {0},
    };
    return sections[index];
}

static void print_entry(struct printer *printer, const char *name, int columns, const char *text)
{
    char label[128];
    snprintf(label, sizeof label, "  %-*s ", columns - 1, name);
    print_paragraph(printer, STYLE_PLAIN, label, "%s", text);
}

static void print_examples(struct printer *printer, const char *lines)
{
    print_heading(printer, strchr(lines, '\n') ? "Examples" : "Example");
    for (size_t size; *lines; lines += size + (lines[size] == '\n')) {
        size = strcspn(lines, "\n");
        print_text(printer, STYLE_PLAIN, "  %.*s", (int)size, lines);
        print_newline(printer);
    }
}

static void print_prose(struct printer *printer, const char *paragraphs)
{
    for (size_t size; *paragraphs; paragraphs += size + (paragraphs[size] == '\n')) {
        size = strcspn(paragraphs, "\n");
        print_newline(printer);
        print_paragraph(printer, STYLE_PLAIN, "", "%.*s", (int)size, paragraphs);
    }
}

static void print_flags(struct printer *printer, const struct flags *flags, unsigned groups,
                        const char *heading)
{
    for (size_t i = 0; i < flags->count; i++) {
        const struct flag *flag = &flags->items[i].flag;
        if (!(flags->items[i].group & groups))
            continue;
        if (heading)
            print_heading(printer, heading);
        heading = NULL;
        char name[96], letter[] = {'-', flag->letter, ',', ' ', '\0'};
        snprintf(name, sizeof name, "%s%s %s", flag->letter ? letter : "",
                 flag_spelling(flag->key).text, flag->value_name ? flag->value_name : "");
        print_entry(printer, name, FLAG_COLUMNS, flag->help);
    }
}

static void print_usage(struct printer *printer, const char *name, const char *operands)
{
    if (!printer->columns)
        printer->columns = HELP_COLUMNS;
    print_paragraph(printer, STYLE_BOLD, "Usage: ", "samegear %s [FLAG]...%s%s", name,
                    *operands ? " " : "", operands);
}

void help_overview(struct printer *printer)
{
    print_usage(printer, HELP_OVERVIEW.name, HELP_OVERVIEW.operands);
    print_prose(printer, HELP_OVERVIEW.about);
    print_heading(printer, "Commands");
    for (size_t i = 0; command_at(i); i++)
        print_entry(printer, command_at(i)->name, COMMAND_COLUMNS, command_at(i)->summary);

    struct flags flags;
    flags_gather(NULL, &flags);
    print_flags(printer, &flags, FLAGS_COMMON, "Flags");
    print_entry(printer, "--version", FLAG_COLUMNS, HELP_VERSION_FLAG.help);
    print_examples(printer, HELP_OVERVIEW.examples);
    print_newline(printer);
    print_paragraph(printer, STYLE_PLAIN, "", "Exit status: %s", HELP_EXIT_STATUS);
}

void help_command(struct printer *printer, const struct command *command)
{
    struct flags flags;
    flags_gather(command, &flags);
    print_usage(printer, command->name, command->operands);
    print_prose(printer, command->about);
    print_examples(printer, command->examples);
    struct help_section section;
    for (size_t i = 0; (section = help_section_at(command, i)).groups; i++)
        print_flags(printer, &flags, section.groups, section.heading);
}
