/* settings: checks what the user asked for, and applies what overrides the file. */
#ifndef GEAR_IMPORT_SETTINGS_H
#define GEAR_IMPORT_SETTINGS_H
#include "clients/importer/format.h"

/* An unknown key is an error that lists the known ones. */
bool import_settings_check(const struct import_request *request, struct error *err);

/* Call it after the file is read, as the latest value of a field holds. */
bool import_settings_apply(struct import *import, struct error *err);

#endif
