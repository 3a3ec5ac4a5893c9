/* checkup: what `doctor` has found so far, and how it is shown. */
#ifndef GEAR_CHECKUP_H
#define GEAR_CHECKUP_H
#include "clients/cli/terminal/printer.h"

enum check_status {
    CHECK_OK,
    CHECK_ABSENT, /* this machine lacks it, and all else works without it */
    CHECK_FAILED,
};

/* Fill in `checks` with an empty array, which becomes the JSON that doctor prints. */
struct checkup {
    json_t *checks;
    size_t failure_count;
};

/* The text of a failure names its remedy. */
void checkup_add(struct checkup *checkup, const char *name, enum check_status status,
                 const char *format, ...) PRINTF_LIKE(4);

void checkup_print(const struct checkup *checkup, struct printer *printer);

#endif
