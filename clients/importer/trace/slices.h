/* slices: what every trace format shares. A reader adds slices in any order, on the trace's own
 * clock, and names their tracks and processes whenever it learns of them. trace_send then pairs
 * begins with ends, nests the slices, numbers their frames and fills the builder.
 *
 *     struct trace trace;
 *     ok = trace_open(&trace, import, err) && read_events(&trace, err) &&
 *          browser_interpret(&trace, err) && trace_send(&trace, err);
 *     trace_close(&trace);
 *
 * A slice takes 24 bytes until then. The arrays move as they grow, so keep indexes into them.
 * Errors name no place. */
#ifndef GEAR_SLICES_H
#define GEAR_SLICES_H
#include "clients/importer/core/dictionary.h"
#include "clients/importer/format.h"

/* For builder_tally, so that a reader counts its own unfinished slices with the rest. */
#define TRACE_UNFINISHED "Skipped slices that never ended"

enum {
    TRACE_MAX_TEXTS = 500000, /* distinct names, categories and labels; and their combinations */
    TRACE_MAX_TEXT_BYTES = 128 << 20,
    TRACE_MAX_TRACKS = 1000000, /* and processes */
    TRACE_MAX_MARKS = 120000000,
};

/* What slices of one sort have in common. Texts are numbers from trace_text, where 0 is "". */
struct slice_style {
    uint32_t name, category;
    uint32_t label; /* the object concerned, such as a pipeline; shown for KIND_COMPILE */
    uint32_t kind;  /* enum kind. A KIND_DRAW never becomes a parent. */
    uint32_t track; /* for trace_async alone, which sets it */
};

enum mark_phase {
    MARK_COMPLETE,
    MARK_BEGIN,
    MARK_END,     /* closes the innermost begin with its name and category, where it has them */
    MARK_INSTANT, /* never stored in the run, but it may show where frames begin */
};

struct mark {
    int64_t start_ns;
    int64_t value; /* a complete slice's duration; an async mark's group; anything for an instant */
    uint32_t style;
    uint32_t order : 30, phase : 2;
};

struct marks {
    struct mark *items;
    size_t count;
};

struct trace_process {
    uint32_t name;
    bool left_out;
    bool shared;     /* stays whichever process is chosen, as a GPU's queues do */
    uint32_t *pages; /* texts: addresses and titles, for choosing a page */
    size_t page_count;
    bool inspected; /* the browser says that the recording is of this process */
};

/* Its series get the track "PROCESS/NAME", or "NAME" if it has no process. The process's and the
 * track's own ids are taken out of their names. Tracks of equal names share their series. */
struct trace_track {
    uint32_t process; /* 0 for none */
    uint32_t name;
    int64_t id; /* such as a thread id; 0 if it has none */
    bool async; /* named "async", or "user timing" for slices of that category */
    struct marks marks;
};

/* Frames are numbered in the order added, which must be that of their starts. */
struct trace_frame {
    int64_t start_ns, end_ns;
    bool timed; /* its length is a frame interval, and not idleness or a guess */
};

struct trace {
    /* A reader may set these at any time. */
    int64_t origin_ns;            /* the run's start; TIME_UNKNOWN selects the earliest slice */
    int64_t unix_offset_ns;       /* Unix time minus the trace's time, or TIME_UNKNOWN */
    uint32_t frame_process;       /* whose frames they are */
    uint32_t os_name, os_version; /* texts, which may come apart and in either order */
    struct trace_process *processes;
    struct trace_track *tracks;
    struct slice_style *styles;

    struct import *import;
    size_t process_count, track_count, style_count, mark_count;
    struct dictionary texts, process_keys, track_keys, style_keys;
    struct marks async;
    struct trace_frame *frames;
    size_t frame_count, latest_frame;
    struct marks readings;
    struct stack_profile *profiles;
    size_t profile_count;
};

bool trace_open(struct trace *trace, struct import *import, struct error *err);
void trace_close(struct trace *trace); /* also after trace_open has failed */

/* Each of these finds a thing by its key, or adds it. Keep the number where speed matters. */
bool trace_text(struct trace *trace, struct view text, uint32_t *out, struct error *err);
bool trace_style(struct trace *trace, struct slice_style style, uint32_t *out, struct error *err);
bool trace_process(struct trace *trace, struct view pid, uint32_t *out, struct error *err);
bool trace_process_numbered(struct trace *trace, int64_t pid, uint32_t *out, struct error *err);
bool trace_track(struct trace *trace, struct view any_key, uint32_t *out, struct error *err);

static inline struct view trace_text_at(const struct trace *trace, uint32_t text)
{
    return dictionary_key(&trace->texts, text);
}

/* `order` is filled in. A negative duration, or a time near the ends of int64_t, is counted and
 * skipped. */
bool trace_add(struct trace *trace, uint32_t track, struct mark mark, struct error *err);

/* A begin or an end that pairs by its group, the mark's `value`, whichever track each is on. The
 * slice lands on the track of its begin, and nests only within its group. */
bool trace_async(struct trace *trace, uint32_t track, struct slice_style style, struct mark mark,
                 struct error *err);

/* Counts an event that a reader keeps by itself towards TRACE_MAX_MARKS. */
bool trace_count_mark(struct trace *trace, struct error *err);

bool trace_frame(struct trace *trace, struct trace_frame frame, struct error *err);

/* A polled state reading, in any order. A value that its field cannot take is counted and skipped.
 */
bool trace_reading(struct trace *trace, enum state_field field, int64_t start_ns, double value,
                   struct error *err);

/* Pairs begins with ends, and sorts each track by start with the longer slice first. After it,
 * tracks hold only complete slices and instants. trace_send does it too. */
bool trace_pair(struct trace *trace, struct error *err);

/* Leaves out all but the processes that the "process" setting names by id or by part of a name,
 * and the shared ones. It fails, listing the choices, if none matches. */
bool trace_choose_process(struct trace *trace, struct error *err);

bool trace_send(struct trace *trace, struct error *err);

#endif
