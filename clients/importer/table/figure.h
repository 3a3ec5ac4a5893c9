/* figure: a number as a spreadsheet shows it: "1,019,360", "1.019,5", "2 000", "1,5 ms". */
#ifndef GEAR_FIGURE_H
#define GEAR_FIGURE_H
#include "clients/importer/core/decimal.h"

struct figure {
    struct decimal value;
    struct view suffix; /* what follows the number, such as a unit */
    char decimal_mark;  /* '.' or ',' if the cell itself shows which is in use, else 0 */

    /* For "1,234" and "1.234", that mark, else 0. The value takes it for a decimal mark. */
    char doubtful_mark;
};

/* False unless the cell opens with a number, and no digit follows that number. */
bool figure_read(struct view cell, struct figure *out);

#endif
