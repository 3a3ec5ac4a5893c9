/* tracing: the browser's own trace of JavaScript, the GPU process and Dawn. */
#ifndef GEAR_TRACING_H
#define GEAR_TRACING_H
#include "clients/cli/browser/tab.h"

enum {
    TRACING_BUFFER_MIB = 512,
};

bool tracing_start(struct tab *tab, struct error *err);

/* Writes the trace to `fd`, in a form that the importer reads. If the window was closed, there may
 * be none, and then the tab has no `trace_end`. */
bool tracing_finish(struct tab *tab, int fd, bool *overflowed, struct error *err);

#endif
