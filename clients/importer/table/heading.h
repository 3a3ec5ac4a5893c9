/* heading: what a column holds, going by its header cell. */
#ifndef GEAR_HEADING_H
#define GEAR_HEADING_H
#include "clients/importer/core/decimal.h"
#include "common/model.h"

enum role {
    ROLE_DURATION, /* a series of the heading's `kind` */
    ROLE_TOTAL,    /* the same, where the passes are its parts */
    ROLE_FRAME,
    ROLE_ROW, /* merely counts the rows */
    ROLE_TIME,
    ROLE_ARM,
    ROLE_STATE,
    ROLE_REASONS,   /* NVML's clock event bits */
    ROLE_PASS_NAME, /* the table has a row for each pass */
    ROLE_OTHER,     /* in a unit that we do not store */
    ROLE_NONE,
};

struct heading {
    struct view name; /* without the unit; borrowed from the cell */
    enum role role;
    enum kind kind;
    enum time_unit unit;
    enum state_field field;
    int power; /* of ten, which turns a state's values into its field's unit */
};

/* `unit` is the cell below the header in a row of units, or empty. */
struct heading heading_read(struct view cell, struct view unit);

/* Whether the text is a unit of any kind, with or without brackets. */
bool heading_is_unit(struct view text);

/* The power of ten from `unit` to the field's own. False if it is not a unit of that field. */
bool heading_state_power(enum state_field field, struct view unit, int *power);

#endif
