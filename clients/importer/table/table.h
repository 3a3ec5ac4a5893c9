/* table: CSV or TSV with a row for each frame and a column for each pass, as people and
 * spreadsheets save it. docs/importing.md has the rules. */
#ifndef GEAR_TABLE_H
#define GEAR_TABLE_H
#include "clients/importer/format.h"

bool table_recognises(struct view head);
bool table_read(struct import *import, struct error *err);

#endif
