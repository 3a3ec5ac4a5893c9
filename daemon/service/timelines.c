#include "daemon/service/timelines.h"

#include <inttypes.h>

#include "daemon/analysis/bulk.h"
#include "daemon/report/timeline_json.h"
#include "daemon/store/chunks.h"
#include "daemon/store/layouts.h"
#include "daemon/store/summaries.h"

enum {
    MAX_REPLY_BYTES = 1000 * 1000,
    MAX_PART_SAMPLES = 2000000, /* a part is unpacked anew each time, and the whole run only once */
};

static struct flame_request choose_window(const struct layout *layout,
                                          const struct timeline_query *query,
                                          const struct focus *focus)
{
    struct flame_request request = {TIME_UNKNOWN, TIME_UNKNOWN, query->width, FLAME_MAX_SLICES};
    if (focus) {
        request.from_ns = focus->from_ns;
        request.to_ns = focus->to_ns;
    } else if (layout->first_ns != TIME_UNKNOWN) {
        request.to_ns = query->to_ns != TIME_UNKNOWN ? query->to_ns
                                                     : most_of(layout->last_ns, query->from_ns) + 1;
        request.from_ns = query->from_ns != TIME_UNKNOWN
                              ? query->from_ns
                              : least_of(layout->first_ns, request.to_ns - 1);
    }
    return request;
}

/* Long names can make a reply too large even though its slices are few enough. */
static json_t *draw_timeline(const struct layout *layout, struct flame_request request,
                             const struct focus *focus, struct pool *pool)
{
    if (request.from_ns == TIME_UNKNOWN)
        return report_timeline(layout, &request, NULL, focus);
    for (size_t used = pool->used;; pool_rewind(pool, used)) {
        struct flame flame;
        if (!flame_make(layout, &request, pool, &flame))
            return NULL;
        json_t *value = report_timeline(layout, &request, &flame, focus);
        if (!value || flame.count == 0 ||
            json_dumpb(value, NULL, 0, JSON_COMPACT) < MAX_REPLY_BYTES)
            return value;
        json_decref(value);
        request.most_slices = flame.count / 2;
    }
}

bool timelines_draw(const struct layout *layout, const struct timeline_query *query,
                    struct pool *pool, json_t **out, struct error *err)
{
    struct focus found, *focus = query->frame == FRAME_NONE ? NULL : &found;
    if (focus && !focus_find(layout, query->frame, focus))
        return error_of(err, ERROR_NOT_FOUND,
                        "this run has no frame %" PRId64 "; leave it out to see the whole run",
                        query->frame);
    *out = draw_timeline(layout, choose_window(layout, query, focus), focus, pool);
    return *out || error_memory(err);
}

/* A run that holds only some of its samples, laid out as the whole is. */
struct part {
    struct db *db;
    struct chunk_codec *codec;
    struct chunk_order *orders; /* for each series */
    struct run run;
    struct view view;
    struct layout layout;
    struct pool pool;
};

/* Replaces the samples with those on order, unless they are too many. */
static bool fill_part(struct part *part)
{
    struct error ignored;
    struct run *run = &part->run;
    int64_t samples = 0;
    for (size_t i = 0; i < run->series_count; i++)
        samples += (int64_t)part->orders[i].count;
    if (samples > least_of(MAX_PART_SAMPLES, run->head.sample_count / 2))
        return false;
    for (size_t i = 0; i < run->series_count; i++) {
        bulk_free_samples(&run->series[i].samples);
        chunks_load(part->db, part->codec, part->orders[i], &run->series[i].samples);
    }
    return db_ok(part->db, &ignored) && layout_resume(run, &part->view, &part->pool, &part->layout);
}

/* The lead also has to name the frames on either side. */
static bool find_focus(struct part *part, int64_t frame, struct focus *out)
{
    for (size_t i = 0; i < part->run.series_count; i++) {
        const struct series *series = &part->run.series[i];
        int64_t margin = series == part->layout.lead;
        part->orders[i] = chunks_in_frames(part->db, series->row, frame - margin, frame + margin);
    }
    return fill_part(part) && focus_find(&part->layout, frame, out);
}

static json_t *draw_part(struct part *part, const struct timeline_query *query)
{
    struct focus found, *focus = query->frame == FRAME_NONE ? NULL : &found;
    if (focus && !find_focus(part, query->frame, focus))
        return NULL;
    struct flame_request window = choose_window(&part->layout, query, focus);
    for (size_t i = 0; i < part->run.series_count; i++) {
        int64_t offset_ns = part->layout.placings[i].offset_ns;
        part->orders[i] = chunks_in_time(part->db, part->run.series[i].row,
                                         window.from_ns - offset_ns, window.to_ns - offset_ns);
    }
    return fill_part(part) ? draw_timeline(&part->layout, window, focus, &part->pool) : NULL;
}

static json_t *draw_from_chunks(struct db *db, int64_t run, const struct timeline_query *query)
{
    struct part part = {.db = db};
    bool ok = layouts_load(db, run, &part.run, &part.pool, &part.layout) &&
              POOL_TAKE(&part.pool, part.orders, part.run.series_count) &&
              (part.codec = chunk_codec_new());
    json_t *value = ok ? draw_part(&part, query) : NULL;
    chunk_codec_free(part.codec);
    pool_free(&part.pool);
    run_free(&part.run);
    return value;
}

static json_t *find_stored(struct db *db, int64_t run)
{
    struct buffer text = {0};
    json_t *value =
        summaries_load_timeline(db, run, &text) ? json_loadb(text.bytes, text.size, 0, NULL) : NULL;
    buffer_free(&text);
    return value;
}

static bool is_stored(const struct timeline_query *query)
{
    return query->frame == FRAME_NONE && query->from_ns == TIME_UNKNOWN &&
           query->to_ns == TIME_UNKNOWN && query->width == TIMELINES_DEFAULT_WIDTH;
}

json_t *timelines_from_store(struct store *store, int64_t run, const struct timeline_query *query)
{
    struct db *db;
    struct error ignored;
    if (!store_read(store, &db, &ignored))
        return NULL;
    json_t *value = is_stored(query) ? find_stored(db, run) : draw_from_chunks(db, run, query);
    if (store_end_read(store, db, &ignored))
        return value;
    json_decref(value);
    return NULL;
}
