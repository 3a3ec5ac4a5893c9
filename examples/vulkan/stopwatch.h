/* stopwatch: the program's own timestamp queries, written as a CSV file that samegear imports.
 * It is here to check the layer against; a program needs none of this to be profiled. */
#ifndef EXAMPLE_STOPWATCH_H
#define EXAMPLE_STOPWATCH_H
#include <stdio.h>

#include "scene.h"

enum {
    FRAMES_IN_FLIGHT = 2,
};

struct stopwatch {
    const char *path;
    FILE *file;
    VkQueryPool queries;
};

/* With a NULL path, every call does nothing. */
void stopwatch_open(struct stopwatch *watch, const struct gpu *gpu, const char *path);
void stopwatch_close(struct stopwatch *watch, const struct gpu *gpu);

/* Record a reset at the start of each frame, and a mark on each side of each pass. */
void stopwatch_reset(const struct stopwatch *watch, VkCommandBuffer commands, uint64_t frame);
void stopwatch_mark(const struct stopwatch *watch, VkCommandBuffer commands, uint64_t frame,
                    enum pass pass, bool is_end);

/* Writes the row of a frame that the GPU has finished. */
void stopwatch_write(const struct stopwatch *watch, const struct gpu *gpu, uint64_t frame);
#endif
