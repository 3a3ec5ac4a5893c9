/* catalog: keeps the tables that find runs without reading them all. Their migration describes
 * them. Faults stay in `db`. */
#ifndef GEAR_CATALOG_H
#define GEAR_CATALOG_H
#include "daemon/store/db.h"

/* As in the view catalog_source. */
#define CATALOG_TERM(text) "substr(" text ", 1, 120)"
enum {
    CATALOG_COMMIT_DIGITS = 4,
};

/* The bits of a search row's id that hold the run's row. The others are those of its time. */
#define CATALOG_RUN_BITS "0xffffffff"

/* Files every run that has changed. Call before each commit of the writing connection. */
void catalog_file(struct db *db);

#endif
