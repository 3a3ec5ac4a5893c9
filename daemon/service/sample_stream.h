/* sample_stream: a run's samples as rows of text, made as they are read. It holds one chunk at a
 * time, and no snapshot between calls, so a slow reader costs the store nothing. Of a run that is
 * still recording, it gives the samples that were there when it opened. One thread at a time. */
#ifndef GEAR_SAMPLE_STREAM_H
#define GEAR_SAMPLE_STREAM_H
#include "daemon/report/sample_rows.h"
#include "daemon/service/service.h"

struct sample_stream;
struct sample_stream_options {
    const char *id; /* of the run; borrowed during sample_stream_open only */
    enum rows_format format;
    bool header;
};

bool sample_stream_open(struct service *service, const struct sample_stream_options *options,
                        struct sample_stream **out, struct error *err);
void sample_stream_close(struct sample_stream *stream); /* accepts NULL */

/* Gives up to `capacity` bytes, and none at the end. It fails if the run has been deleted. */
bool sample_stream_read(struct sample_stream *stream, char *bytes, size_t capacity, size_t *size,
                        struct error *err);

#endif
