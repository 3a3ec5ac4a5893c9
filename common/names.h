/* names: the words that files, flags and replies use for the model's enums. */
#ifndef GEAR_NAMES_H
#define GEAR_NAMES_H
#include "common/error.h"
#include "common/model.h"

const char *kind_name(enum kind kind);
bool kind_parse(const char *name, enum kind *out, struct error *err);

enum state_type {
    STATE_NUMBER,
    STATE_BOOLEAN,
    STATE_WORD,
};

const char *state_name(enum state_field field); /* "clock_mhz" */
enum state_type state_type(enum state_field field);
bool state_find(const char *name, enum state_field *out);

/* For STATE_WORD fields: "medium", "serious", "power". NULL for any other value. */
const char *state_word(enum state_field field, double value);
bool state_parse_word(enum state_field field, const char *word, double *out, struct error *err);

/* Checks a reading's times, and that its value is NAN or one that its field can take. */
bool reading_check(const struct reading *reading, struct error *err);

#endif
