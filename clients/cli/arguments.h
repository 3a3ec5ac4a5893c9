/* arguments: a command line, taken apart. Flags may stand anywhere, and "--" ends them. Nothing
 * is abbreviated, so a script keeps its meaning when flags are added. Texts borrow from argv. */
#ifndef GEAR_ARGUMENTS_H
#define GEAR_ARGUMENTS_H
#include "clients/cli/command.h"

struct given_flag {
    const char *key;
    const char *value; /* "true" or "false" for a switch */
    enum flag_group group;
};

struct arguments {
    const struct command *command; /* NULL if none was named */
    bool help, version;
    struct given_flag *flags; /* in the order given */
    size_t flag_count;
    const char **operands;
    size_t operand_count;
};

/* `words` ends with NULL, and leaves out the program's name. Free *out even after a failure. */
bool arguments_parse(const char *const *words, struct arguments *out, struct error *err);
void arguments_free(struct arguments *arguments);

const char *arguments_value(const struct arguments *arguments, const char *key); /* the last */
bool arguments_switch(const struct arguments *arguments, const char *key);

/* Reads --limit N, or SIZE_MAX for the switch `lifted_by`. With neither, *limit is left alone. */
bool arguments_limit(const struct arguments *arguments, const char *lifted_by, size_t *limit,
                     struct error *err);

/* Reads a flag such as "--seconds 2.5" or "--seconds 500ms". Without it, *out_ns is left alone. */
bool arguments_seconds(const struct arguments *arguments, const char *key, int64_t *out_ns,
                       struct error *err);

#endif
