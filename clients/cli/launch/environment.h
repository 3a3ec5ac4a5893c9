/* environment: the variables of a program that we start. */
#ifndef GEAR_ENVIRONMENT_H
#define GEAR_ENVIRONMENT_H
#include "common/buffer.h"

/* Zero is empty. After a failed allocation `failed` stays set, so check once, at the end. */
struct environment {
    char **entries; /* "NAME=VALUE" */
    size_t count;
    bool failed;
};

void environment_inherit(struct environment *environment);

/* A NULL value removes the variable. */
void environment_set(struct environment *environment, const char *name, const char *value);

/* Adds an item to the end of a list with colons, such as PATH, and keeps what was there. */
void environment_extend(struct environment *environment, const char *name, const char *item);

/* Ends the list with NULL, as exec needs. Change nothing afterwards. NULL when out of memory. */
const char *const *environment_finish(struct environment *environment);

void environment_free(struct environment *environment);

#endif
