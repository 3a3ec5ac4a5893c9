/* gear_file: batches that clients saved to a file. The writers of its one run become one writer,
 * with their clocks aligned as the daemon would align them. */
#ifndef GEAR_GEAR_FILE_H
#define GEAR_GEAR_FILE_H
#include "clients/importer/format.h"

bool gear_file_recognises(struct view head);
bool gear_file_read(struct import *import, struct error *err);

#endif
