/* source: an input that the user named. Every file that a command imports is opened here. */
#ifndef GEAR_SOURCE_H
#define GEAR_SOURCE_H
#include <stddef.h>
#include <stdint.h>

#include "common/error.h"

struct source {
    int fd;
    const char *name;   /* for messages */
    const char *title;  /* the default title of its run; may be NULL */
    int64_t size_bytes; /* 0 if unknown */
};

/* `path` may be "-" for stdin, and must outlive the source. */
bool source_open(const char *path, struct source *out, struct error *err);
void source_close(struct source *source);

bool source_exists(const char *path);

/* Fails if a path names nothing, or if stdin is named twice, before any work is done. */
bool sources_check(const char *const *paths, size_t count, struct error *err);

#endif
