/* event: the parts of one JSON trace event that we use. Its keys come in any order, so all of it
 * is read before any of it means anything. A value of the wrong type counts as absent. */
#ifndef GEAR_EVENT_H
#define GEAR_EVENT_H
#include "clients/importer/core/scanner.h"

#define EVENT_NO_NUMBER INT64_MIN

struct event_numbers {
    int64_t *items;
    size_t count;
};

/* A piece of a sampled profile. */
struct event_profile {
    int64_t start_ns;
    struct event_numbers ids;   /* of the nodes that it defines */
    struct buffer names;        /* theirs, each with its NUL */
    struct event_numbers links; /* parent, child, parent, child, ... */
    struct event_numbers samples, deltas_ns;
};

/* Zero it once. It keeps its memory from one event to the next. */
struct event {
    char phase;
    struct buffer name, category, pid, tid, id;
    bool id_is_local;
    int64_t start_ns, duration_ns;
    uint64_t key_order; /* four bits for each key: see EVENT_KEYS_OF_WGPU_PROFILER */

    /* From `args` */
    struct buffer given_name; /* of a process or a thread; or a process's labels */
    struct buffer label;
    int64_t layer_tree, device;

    /* From `args.data` */
    struct buffer url;
    int64_t page_pid;
    struct event_numbers frame_pids;
    struct buffer frame_urls; /* for each of those, with its NUL */
    bool has_profile;
    struct event_profile profile;
};

/* pid, tid, ts, dur, ph, name, and no other */
#define EVENT_KEYS_OF_WGPU_PROFILER 0x123456

bool event_read(struct scanner *in, struct event *event);
void event_free(struct event *event);

/* These take any value, and keep it if it is of use. A number may be in quotes, and is multiplied
 * by 10^power. */
void event_take_text(struct scanner *in, struct buffer *out);
int64_t event_take_number(struct scanner *in, int power);

/* Takes the value of a key that may belong to a profile, such as "nodes". */
void event_take_profile_part(struct scanner *in, struct view key, struct event_profile *profile);
void event_profile_free(struct event_profile *profile); /* and readies it for another */

bool event_push_number(struct scanner *in, struct event_numbers *numbers, int64_t number);
void event_push_text(struct scanner *in, struct buffer *texts, const char *text); /* with its NUL */

#endif
