/* format: what a file format gives the importer, and what it gets. formats.c holds the table. */
#ifndef GEAR_FORMAT_H
#define GEAR_FORMAT_H
#include "clients/importer/core/builder.h"
#include "clients/importer/core/input.h"
#include "clients/importer/importer.h"

enum {
    FORMAT_HEAD_BYTES = 64 << 10
};

struct import {
    const struct import_request *request;
    struct input *input; /* at its start */
    struct builder *builder;
};

/* The user's value for a key of settings.c, which has been checked; NULL if there is none. */
const char *import_setting(const struct import *import, const char *key);
bool import_switch(const struct import *import, const char *key);

/* The first FORMAT_HEAD_BYTES, or fewer, of what is left of the input. It consumes nothing. */
bool import_head(struct import *import, struct view *head, struct error *err);

/* For a reader that keeps what came before a cut: warns, and marks the run as interrupted. The
 * importer does this itself when the gzip stream stops short. */
void import_cut_off(struct import *import);

struct format {
    const char *name;        /* "run-file"; it names the fuzz target and its seeds */
    const char *description; /* "samegear run files", for the list of what can be read */

    /* `head` is the first FORMAT_HEAD_BYTES of the content, or all of it. */
    bool (*recognises)(struct view head);

    /* Must be safe on any bytes, recognised or not. */
    bool (*read)(struct import *import, struct error *err);
};

const struct format *format_at(size_t index); /* NULL past the last */

/* The first format that recognises the head. The error says what to export instead. */
bool format_recognise(struct view head, const struct format **out, struct error *err);

/* importer_run for tests and fuzzers: from any input, and as `format` unless that is NULL. */
bool import_from(const struct import_request *request, const struct input_options *source,
                 const struct format *format, struct error *err);

#endif
