/* take: one recording of a page. It is kept in a nameless file until it is whole, so that the
 * daemon neither works while the page is measured nor ever holds half of it. */
#ifndef GEAR_TAKE_H
#define GEAR_TAKE_H
#include "clients/importer/importer.h"

enum {
    TAKE_RUN = 1, /* the run that its batches name */
};

struct take;

bool take_open(struct take **out, struct error *err);
void take_close(struct take *take); /* accepts NULL */

/* Adds one of the overlay's batches. Those of any run but the first are passed over. */
bool take_add(struct take *take, const char *batch, size_t size, struct error *err);

/* Ends the page's part, and writes it to `fd` as a .gear file. It fails if it holds no frame. If
 * the overlay never ended its run, the last frames are left out, as some of their readings are
 * missing. The calls that follow add to that file. */
bool take_write(struct take *take, int fd, struct error *err);

bool take_write_field(struct take *take, const char *key, const char *value, struct error *err);
bool take_write_warning(struct take *take, const char *text, struct error *err);

/* `mark_unix_ns` is when the page made IMPORT_HOST_MARK. A failure writes nothing of the trace. */
bool take_write_trace(struct take *take, int trace_fd, int64_t mark_unix_ns, struct error *err);

bool take_finish(struct take *take, struct error *err);

#endif
