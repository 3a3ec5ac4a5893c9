/* batch: reads and checks batches from anyone. Use a reader from one thread at a time. */
#ifndef GEAR_BATCH_H
#define GEAR_BATCH_H
#include "common/error.h"
#include "common/record.h"

/* Checks that `size` bytes open with a batch's header, of our version and within the size limit.
 * The records need not be there yet. *out is filled as far as it could be read, else zeroed. */
bool batch_header(const void *bytes, size_t size, struct wire_header *out, struct error *err);

struct batch_reader;

struct batch_reader *batch_reader_new(void);         /* NULL when out of memory */
void batch_reader_free(struct batch_reader *reader); /* accepts NULL */

/* The record is borrowed for the call, and its columns may be changed in place. */
typedef bool record_visitor(void *context, struct record *record, struct error *err);

/* Visits each record of one whole message in order, and stops at the first fault, whose place it
 * puts before the message. It checks all that one record can show; whether a series number was
 * given earlier is for the visitor to know. */
bool batch_read(struct batch_reader *reader, const void *message, size_t size,
                record_visitor *visit, void *context, struct error *err);

/* Likewise, for a message that batch_read has passed. Samples come with a count and no columns. */
bool batch_skim(struct batch_reader *reader, const void *message, size_t size,
                record_visitor *visit, void *context, struct error *err);

#endif
