/* command: what a command is, and what it is given. To add one, write a file in commands/ and
 * name its struct in commands/table.c; parsing, --help and suggestions follow from the struct. */
#ifndef GEAR_COMMAND_H
#define GEAR_COMMAND_H
#include <stdint.h>

#include "clients/cli/terminal/printer.h"

enum exit_status {
    STATUS_FINE = 0,
    STATUS_REGRESSION = 1,
    STATUS_ERROR = 2,     /* or runs that cannot be compared */
    STATUS_UNDECIDED = 3, /* only under --strict */
};

struct flag {
    const char *key;        /* with underscores; users may type hyphens */
    const char *value_name; /* NULL for a switch */
    const char *help;
    char letter; /* a short form, or 0 */
};

/* Where a flag comes from. These are bits. */
enum flag_group {
    FLAGS_OWN = 1,
    FLAGS_IMPORTER = 2, /* how files are read */
    FLAGS_FIELDS = 4,   /* the fields, tags and conditions of a run */
    FLAGS_ORIGIN = 8,   /* what else a new run can be told */
    FLAGS_COMMON = 16,
    FLAGS_GIT = 32, /* a new run takes its branch and commit from the checkout */
};

struct arguments;
struct api;

struct invocation {
    const struct arguments *arguments;
    struct printer *out;   /* results */
    struct printer *notes; /* stderr: progress, warnings and hints */
    bool json;
    enum exit_status status; /* of a command that does not fail; it starts as STATUS_FINE */
    struct api *api;         /* opened by invocation_connect, and closed by main */
};

struct command {
    const char *name;
    const char *operands; /* for the usage line */
    size_t least_operands, most_operands;
    const char *summary;        /* a few words, for the list of commands */
    const char *about;          /* paragraphs, with \n between them */
    const char *examples;       /* lines, with \n between them */
    const struct flag *flags;   /* ends with a NULL key; may be NULL */
    unsigned groups;            /* the shared flags that it takes besides FLAGS_COMMON */
    const char *fields_heading; /* what FLAGS_FIELDS are for here */
    const char *without_field;  /* the one of them that it does not take; may be NULL */
    bool (*run)(struct invocation *call, struct error *err);
};

/* Count up from 0, and stop at NULL. */
const struct command *command_at(size_t index);

/* Sets call->api to the daemon that --url or SAMEGEAR_URL names, unless it is set already. */
bool invocation_connect(struct invocation *call, struct error *err);

/* Tells the user of a failure. main does this for a command that returns false. */
void invocation_report(struct invocation *call, const struct error *err);

#endif
