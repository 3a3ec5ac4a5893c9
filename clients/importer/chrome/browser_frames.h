/* browser_frames: finds where a page's frames begin. The trace must be paired. */
#ifndef GEAR_BROWSER_FRAMES_H
#define GEAR_BROWSER_FRAMES_H
#include "clients/importer/trace/slices.h"

/* Adds, to each process's count, how many animation callbacks and drawn frames it has. */
void browser_count_drawing(const struct trace *trace, size_t *counts);

bool browser_find_frames(struct trace *trace, uint32_t process, struct error *err);

/* Gives the trace its request's host's clock and frames, and finds the host's process. */
bool browser_join_host(struct trace *trace, uint32_t *process, struct error *err);

#endif
