/* run_file: samegear's own JSON, as docs/run-file.md describes it. */
#ifndef GEAR_RUN_FILE_H
#define GEAR_RUN_FILE_H
#include "clients/importer/format.h"

bool run_file_recognises(struct view head);
bool run_file_read(struct import *import, struct error *err);

#endif
