#include "daemon/analysis/profile/tracks.h"

#include <stdlib.h>

static bool ends_with(const char *text, const char *end)
{
    size_t size = strlen(text), end_size = strlen(end);
    return size >= end_size && strcmp(text + size - end_size, end) == 0;
}

enum track_role track_role(const char *track)
{
    static const char GPU_PROCESS[] = "GPU Process/";
    if (ends_with(track, "/async"))
        return TRACK_ASYNC;
    if (ends_with(track, "/user timing"))
        return TRACK_USER_TIMING;
    if (strncmp(track, GPU_PROCESS, sizeof GPU_PROCESS - 1) == 0)
        return TRACK_GPU_PROCESS;
    return strcmp(track, "Renderer/CrRendererMain") == 0 ? TRACK_PAGE : TRACK_THREAD;
}

bool series_is_thread_work(const struct series *series)
{
    bool cpu = series->kind == KIND_CPU || series->kind == KIND_COMPILE || series->kind == KIND_JS;
    return cpu && track_role(series->track) <= TRACK_GPU_PROCESS;
}

struct tracked {
    const char *track;
    size_t series;
};

static int tracked_compare(const void *left, const void *right)
{
    const struct tracked *a = left, *b = right;
    int order = strcmp(a->track, b->track);
    return order ? order : (a->series > b->series) - (a->series < b->series);
}

bool selection_sort_by_track(const struct run *run, struct selection selection, struct error *err)
{
    struct tracked *all = calloc(selection.count + 1, sizeof *all);
    if (!all)
        return error_memory(err);
    for (size_t i = 0; i < selection.count; i++)
        all[i] = (struct tracked){run->series[selection.series[i]].track, selection.series[i]};
    qsort(all, selection.count, sizeof *all, tracked_compare);
    for (size_t i = 0; i < selection.count; i++)
        selection.series[i] = all[i].series;
    free(all);
    return true;
}

struct selection selection_track_from(const struct run *run, struct selection all, size_t first)
{
    struct selection out = {all.series + first, 1};
    const char *track = run->series[out.series[0]].track;
    while (first + out.count < all.count &&
           strcmp(run->series[out.series[out.count]].track, track) == 0)
        out.count++;
    return out;
}
