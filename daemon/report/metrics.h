/* metrics: Prometheus's text format, version 0.0.4. Each function appends to `out`. */
#ifndef GEAR_METRICS_H
#define GEAR_METRICS_H
#include "common/buffer.h"
#include "daemon/analysis/results.h"

#define METRICS_CONTENT_TYPE "text/plain; version=0.0.4; charset=utf-8"

enum {
    METRICS_MAX_LABEL_BYTES = 120, /* a longer value is cut, and ends in a checksum */
};

/* Opens a family: a counter if its name ends in _total, and otherwise a gauge. */
void metrics_family(struct buffer *out, const char *name, const char *help);

/* `labels` is ready to stand between braces, or empty. A NAN is left out. */
void metrics_sample(struct buffer *out, const char *name, const char *labels, double value);

/* A family of one sample, without labels. */
void metrics_single(struct buffer *out, const char *name, const char *help, double value);

void metrics_results(struct buffer *out, const struct results *results);

#endif
