/* reader: a Perfetto trace while it is read. perfetto.c walks the packets, and hands each payload
 * to the file that knows it. Field numbers are those of Perfetto's protos/perfetto/trace. */
#ifndef GEAR_PERFETTO_READER_H
#define GEAR_PERFETTO_READER_H
#include "clients/importer/perfetto/clocks.h"
#include "clients/importer/perfetto/proto.h"
#include "clients/importer/perfetto/sensors.h"
#include "clients/importer/perfetto/sequences.h"
#include "clients/importer/perfetto/tracks.h"
#include "clients/importer/trace/slices.h"

#define PERFETTO_UNTIMED "Skipped events without a length, such as instants, counters and flows"
#define PERFETTO_NO_TIME "Skipped events without a valid time"
#define PERFETTO_DAMAGED "Skipped damaged packets"
#define PERFETTO_LOSSES                                                                            \
    "Places where the recorder lost data, so that slices around them may be wrong"

struct perfetto {
    struct trace trace;
    struct perfetto_clocks clocks;
    struct perfetto_sequences sequences;
    struct perfetto_tracks tracks;
    struct perfetto_sensors sensors;
    struct buffer scratch;

    /* The packet in hand */
    struct perfetto_sequence *sequence;
    uint32_t clock;
    uint64_t timestamp; /* on that clock, and no longer a delta */
    bool has_timestamp;

    int64_t packet_count;
    uint64_t machine;            /* the first packet's */
    size_t unpacking_left_bytes; /* for the outermost compressed packet, with all inside it */

    struct perfetto_queue *queues;
    size_t queue_count;
    struct buffer gpu_info;
    uint32_t os_name, os_version; /* texts, which stand unless Chrome's metadata names the system */
};

static inline bool perfetto_skip(struct perfetto *reader, const char *what)
{
    builder_tally(reader->trace.import->builder, what, 1);
    return true;
}

/* The packet's time on the trace's clock. If it has none, that is counted. */
bool perfetto_packet_time(struct perfetto *reader, int64_t *out);

/* Each of these takes the payload of the packet in hand. */
typedef bool perfetto_handler(struct perfetto *reader, struct view payload, struct error *err);

perfetto_handler perfetto_track_event;                                    /* track_event.c */
perfetto_handler perfetto_ftrace_events;                                  /* ftrace.c */
perfetto_handler perfetto_render_stage;                                   /* stages.c */
perfetto_handler perfetto_sys_stats, perfetto_gpu_counters;               /* polled.c */
perfetto_handler perfetto_gpu_frequency;                                  /* polled.c */
perfetto_handler perfetto_chrome_events, perfetto_system_info;            /* device.c */
perfetto_handler perfetto_gpu_info;                                       /* device.c */
perfetto_handler perfetto_track_descriptor, perfetto_process_tree;        /* descriptors.c */
perfetto_handler perfetto_process_descriptor, perfetto_thread_descriptor; /* descriptors.c */

/* annotations.c: an event's argument, or a member of one. It has no bytes if it is absent. */
struct view perfetto_argument(struct perfetto *reader, const struct proto *event, const char *name);
struct view perfetto_argument_text(struct perfetto *reader, struct view argument);
int64_t perfetto_argument_number(struct view argument);

/* Notes what one of Chrome's events, from the process `pid`, says about its pages. */
bool perfetto_names_page(struct view event_name);
bool perfetto_note_page(struct perfetto *reader, const struct proto *event, struct view name,
                        int64_t pid, struct error *err);

/* atrace.c: a line that the thread wrote to the kernel's trace marker. */
bool perfetto_atrace(struct perfetto *reader, int64_t tid, int64_t time_ns, struct view line,
                     struct error *err);

/* polled.c: takes an interned set of GPU counters. */
bool perfetto_intern_counters(struct perfetto *reader, struct view entry, struct error *err);

/* The last steps, in this order, once the processes have been chosen. A trace without render
 * stages leaves *gpu as PERFETTO_ANY_GPU. */
bool perfetto_choose_gpu(struct perfetto *reader, int64_t *gpu, struct error *err);
bool perfetto_name_device(struct perfetto *reader, int64_t gpu, struct error *err);
bool perfetto_find_frames(struct trace *trace, struct error *err);

#endif
