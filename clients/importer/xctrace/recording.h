/* recording: an export while it is read. xctrace.c walks the XML and resolves cells, tables.c
 * takes rows, contents.c the table of contents, and intervals.c makes the series. */
#ifndef GEAR_XCTRACE_RECORDING_H
#define GEAR_XCTRACE_RECORDING_H
#include "clients/importer/core/processes.h"
#include "clients/importer/core/xml.h"

#define NO_NUMBER INT64_MIN

enum {
    XCTRACE_MAX_COLUMNS = 64,
    XCTRACE_MAX_ROWS = 10000000,   /* that are kept */
    XCTRACE_MAX_VALUES = 60000000, /* with an id, in one document */
    XCTRACE_MAX_TEXTS = 1000000,
    XCTRACE_MAX_TEXT_BYTES = 128 << 20,
};

/* Here and below, a uint32_t without a comment is a number in `texts`, where 0 is "". */
struct cell {
    int64_t number; /* or NO_NUMBER; a process's id */
    uint32_t text;
};

struct interval {
    int64_t start_ns, duration_ns, frame;
    int64_t buffer, encoder; /* ids, or NO_NUMBER */
    uint32_t label, channel, gpu;
    uint32_t process; /* an index in `processes` */
};

/* Something that a display did. */
struct showing {
    int64_t start_ns, duration_ns;
    uint32_t display;
    bool vsync;
};

struct encoder {
    uint32_t buffer_label, label;
};

/* What the table of contents says of one run. It holds the environment too, which is never read. */
struct contents {
    char os[80], model[80], target[24], lock[16];
    int64_t start_unix_ns;
};

struct recording {
    struct import *import;
    struct dictionary texts;
    int64_t document, run; /* the number of the trace's run; 0 if no table has said */

    char schema[64];
    uint32_t mnemonics[XCTRACE_MAX_COLUMNS];
    struct cell cells[XCTRACE_MAX_COLUMNS];
    size_t column_count;

    struct processes processes;
    struct interval *intervals;
    struct showing *showings;
    struct encoder *encoders;
    struct dictionary encoder_ids;
    size_t interval_count, showing_count, encoder_count;
    int64_t interval_document;
    bool has_readings, has_lock;

    struct contents *runs;
    size_t run_count;
    bool in_target;
};

static inline struct view recording_text(const struct recording *recording, uint32_t text)
{
    return dictionary_key(&recording->texts, text);
}

bool tables_take_row(struct recording *recording, struct error *err);

bool contents_open(struct recording *recording, const struct xml_element *element,
                   struct error *err);
void contents_close(struct recording *recording, const struct xml_element *element);

/* Sends the device, the clock and the lock. *target is the recorded process's id, or NULL. */
bool contents_send(struct recording *recording, const char **target, struct error *err);

/* Drops what changes from run to run: the process, the submission's id and surface numbers. */
struct view label_steady_part(struct view label);

bool intervals_send(struct recording *recording, const char *target, struct error *err);
bool showings_send(struct recording *recording, struct error *err);

#endif
