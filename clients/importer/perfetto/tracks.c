#include "clients/importer/perfetto/tracks.h"

#include <stdlib.h>

enum {
    MAX_ROWS = 2 * TRACE_MAX_TRACKS, /* many are described, and then have no slices */
    MAX_ANCESTORS = 32,              /* which also ends a cycle */
};

struct row_key {
    uint64_t id, kind;
};

bool perfetto_row(struct perfetto_tracks *tracks, enum perfetto_row kind, uint64_t id,
                  struct perfetto_row_facts **out, struct error *err)
{
    struct row_key key = {id, kind};
    uint32_t index;
    if (!dictionary_add(&tracks->keys, DICTIONARY_KEY(key), &index, err))
        return false;
    if (index >= MAX_ROWS)
        return error_limit(err,
                           "too many tracks and threads; the limit is %d, so record for a "
                           "shorter time or with fewer categories",
                           MAX_ROWS);
    if (index == tracks->count && !ARRAY_PUSH(tracks->rows, tracks->count))
        return error_memory(err);
    *out = &tracks->rows[index];
    if (kind == PERFETTO_ROW_THREAD) {
        (*out)->tid = (int64_t)id;
        (*out)->is_thread = true;
    }
    return true;
}

/* Sandboxed processes use the same thread ids. */
bool perfetto_writer_row(struct perfetto_tracks *tracks, int64_t pid, int64_t tid,
                         struct perfetto_row_facts **out, struct error *err)
{
    if (!perfetto_row(tracks, PERFETTO_ROW_WRITER, (uint64_t)pid << 32 ^ (uint64_t)tid, out, err))
        return false;
    (*out)->pid = pid;
    (*out)->tid = tid;
    (*out)->is_thread = true;
    return true;
}

bool perfetto_row_track(struct perfetto_tracks *tracks, struct perfetto_row_facts *row,
                        struct trace *trace, uint32_t *out, struct error *err)
{
    if (!row->track) {
        uint32_t index = (uint32_t)(row - tracks->rows);
        if (!trace_track(trace, DICTIONARY_KEY(index), out, err))
            return false;
        row->track = *out + 1;
    }
    *out = row->track - 1;
    return true;
}

bool perfetto_async_track(struct perfetto_tracks *tracks, int64_t pid, struct trace *trace,
                          uint32_t *out, struct error *err)
{
    struct perfetto_row_facts *row;
    if (!perfetto_row(tracks, PERFETTO_ROW_ASYNC, (uint64_t)pid, &row, err))
        return false;
    row->pid = pid;
    return perfetto_row_track(tracks, row, trace, out, err);
}

static const struct perfetto_row_facts *find(const struct perfetto_tracks *tracks,
                                             enum perfetto_row kind, uint64_t id)
{
    struct row_key key = {id, kind};
    uint32_t index;
    return id && dictionary_find(&tracks->keys, DICTIONARY_KEY(key), &index) ? &tracks->rows[index]
                                                                             : NULL;
}

int64_t perfetto_row_pid(const struct perfetto_tracks *tracks, const struct perfetto_row_facts *row)
{
    for (int i = 0; row && i < MAX_ANCESTORS; i++) {
        if (row->pid)
            return row->pid;
        row = find(tracks, PERFETTO_ROW_TRACK, row->parent);
    }
    return 0;
}

static uint32_t thread_name(const struct perfetto_tracks *tracks, int64_t tid)
{
    const struct perfetto_row_facts *thread = find(tracks, PERFETTO_ROW_THREAD, (uint64_t)tid);
    return thread ? thread->name : 0;
}

/* Chrome makes a track for each async span, where its JSON has one for them all. */
static bool settle(const struct perfetto_tracks *tracks, const struct perfetto_row_facts *row,
                   struct trace *trace, struct error *err)
{
    struct trace_track *track = &trace->tracks[row->track - 1];
    int64_t pid = perfetto_row_pid(tracks, row);
    track->id = row->tid;
    track->name = row->name ? row->name : thread_name(tracks, row->tid);
    track->async = !row->is_thread && (tracks->of_browser || !track->name);
    if (!pid)
        return true;
    if (!trace_process_numbered(trace, pid, &track->process, err))
        return false;
    struct trace_process *process = &trace->processes[track->process];
    process->name = process->name ? process->name : thread_name(tracks, pid);
    return track->name || row->tid != pid || trace_text(trace, view_of("Main"), &track->name, err);
}

bool perfetto_tracks_settle(struct perfetto_tracks *tracks, struct trace *trace, struct error *err)
{
    for (size_t i = 0; i < tracks->count; i++) {
        if (tracks->rows[i].track && !settle(tracks, &tracks->rows[i], trace, err))
            return false;
    }
    return true;
}

void perfetto_tracks_free(struct perfetto_tracks *tracks)
{
    dictionary_free(&tracks->keys);
    free(tracks->rows);
}

int64_t perfetto_group(int64_t so_far, struct view bytes)
{
    uint64_t hash = (uint64_t)so_far ^ UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < bytes.size; i++)
        hash = (hash ^ (unsigned char)bytes.bytes[i]) * UINT64_C(0x100000001B3);
    return (int64_t)hash;
}
