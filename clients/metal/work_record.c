/* Turns a completed command buffer into spans: buffer > groups > passes > stages. */
#include <stdio.h>

#include "clients/metal/names.h"
#include "clients/metal/series.h"
#include "clients/metal/work.h"

static const char *const PASS_NAMES[PASS_TYPES] = {
    [PASS_RENDER] = "render pass",
    [PASS_COMPUTE] = "compute pass",
    [PASS_BLIT] = "blit pass",
    [PASS_ACCELERATION] = "acceleration structure pass",
    [PASS_RESOURCE] = "resource state pass",
};

struct interval {
    int64_t start_ns, end_ns;
};
#define NO_INTERVAL ((struct interval){COUNTER_MISSING, COUNTER_MISSING})

struct recording {
    struct work *work;
    struct session *session;
    struct stamp stamp;
    gear_series buffer_series;
    bool is_measurable, has_times;
    size_t unnamed[PASS_TYPES];
};

static bool is_known(struct interval interval)
{
    return interval.start_ns > 0 && interval.end_ns >= interval.start_ns;
}

static struct interval hull(struct interval a, struct interval b)
{
    if (!is_known(a) || !is_known(b))
        return is_known(a) ? a : b;
    return (struct interval){a.start_ns < b.start_ns ? a.start_ns : b.start_ns,
                             a.end_ns > b.end_ns ? a.end_ns : b.end_ns};
}

static void put(const struct recording *r, gear_series series, struct interval interval)
{
    if (is_known(interval))
        session_span(r->session, series, r->stamp, interval.start_ns,
                     interval.end_ns - interval.start_ns);
    else
        session_span(r->session, series, r->stamp, GEAR_NO_START, GEAR_LOST);
}

/* Groups are named only once they prove to hold a pass. */
static gear_series series_within(const struct recording *r, size_t group_number)
{
    if (!group_number)
        return r->buffer_series;
    struct group *group = &r->work->groups[group_number - 1];
    if (!group->series)
        group->series = series_of(&(struct gear_series_options){
            .name = group->name,
            .kind = GEAR_GROUP,
            .parent = series_within(r, group->parent),
            .not_measurable = !r->is_measurable,
        });
    return group->series;
}

static void add_to_groups(const struct recording *r, size_t group_number, struct interval interval)
{
    while (group_number) {
        struct group *group = &r->work->groups[group_number - 1];
        struct interval whole = hull((struct interval){group->start_ns, group->end_ns}, interval);
        group->start_ns = whole.start_ns;
        group->end_ns = whole.end_ns;
        group->has_passes = true;
        group->has_lost |= !is_known(interval);
        group_number = group->parent;
    }
}

/* The first of several pipelines can change with the scene, so it makes no name. */
static const char *name_pass(struct recording *r, const struct pass *pass)
{
    if (pass->label)
        return pass->label;
    if (pass->function && !pass->has_several_pipelines)
        return pass->function;
    return name_numbered(PASS_NAMES[pass->type], ++r->unnamed[pass->type]);
}

static struct interval stage_of(const struct pass *pass, size_t stage)
{
    if (!pass->range)
        return NO_INTERVAL;
    const int64_t *stamps = &pass->range->stamps_ns[pass->slot + 2 * stage];
    return (struct interval){stamps[0], stamps[1]};
}

static void put_stage(const struct recording *r, gear_series pass, const char *name,
                      struct interval interval)
{
    put(r, series_of(&(struct gear_series_options){.name = name, .parent = pass}), interval);
}

/* Returns the whole pass, which includes any wait between its stages. */
static struct interval put_stages(const struct recording *r, const struct pass *pass,
                                  gear_series series)
{
    struct interval vertex = stage_of(pass, 0), fragment = stage_of(pass, 1);
    if (!is_known(vertex) && !is_known(fragment))
        return NO_INTERVAL;
    /* A pass that only clears has no vertex stage. */
    bool has_vertex = is_known(vertex) || pass->function;
    if (has_vertex)
        put_stage(r, series, "vertex", vertex);
    put_stage(r, series, "fragment", fragment);
    bool is_whole = is_known(fragment) && (is_known(vertex) || !has_vertex);
    return is_whole ? hull(vertex, fragment) : NO_INTERVAL;
}

static void explain_loss(const struct recording *r, const struct pass *pass)
{
    if (!r->has_times)
        return;
    if (!pass->range)
        hook_warn("Timestamp counters ran out, so some passes are timed only by their command "
                  "buffer.");
    else
        hook_warn("Timestamp counters read zero or were stale for some passes, which are timed "
                  "only by their command buffer. An encoder with no work does that.");
}

static void put_pass(struct recording *r, const struct pass *pass, size_t end_use)
{
    gear_series series = series_of(&(struct gear_series_options){
        .name = name_pass(r, pass),
        .parent = series_within(r, pass->group),
        .not_measurable = !r->is_measurable,
    });
    for (size_t i = pass->first_use; i < end_use; i++)
        series_runs(series, r->work->uses[i]);
    if (!r->is_measurable)
        return;
    struct interval whole =
        pass->type == PASS_RENDER ? put_stages(r, pass, series) : stage_of(pass, 0);
    put(r, series, whole);
    add_to_groups(r, pass->group, whole);
    if (!is_known(whole))
        explain_loss(r, pass);
}

static void put_parts(struct recording *r, struct interval whole)
{
    const struct work *work = r->work;
    for (struct range *range = work->ranges; range; range = range->next)
        counters_read(range, r->has_times ? whole.start_ns : INT64_MAX, whole.end_ns);
    for (size_t i = 0; i < work->pass_count; i++) {
        bool is_last = i + 1 == work->pass_count;
        put_pass(r, &work->passes[i], is_last ? work->use_count : work->passes[i + 1].first_use);
    }
    for (size_t i = 0; i < work->group_count; i++) {
        const struct group *group = &work->groups[i];
        if (group->has_passes)
            put(r, group->series,
                group->has_lost ? NO_INTERVAL : (struct interval){group->start_ns, group->end_ns});
    }
    if (work->pass_count && !r->is_measurable)
        hook_warn("Only command buffers were timed: this GPU has no timestamp counters at the "
                  "boundaries of passes, or SAMEGEAR_PASSES is 0.");
}

static int64_t nanoseconds(double seconds)
{
    return seconds > 0 && seconds < 9e9 ? (int64_t)(seconds * 1e9 + 0.5) : COUNTER_MISSING;
}

static void report_failure(const char *name, id error)
{
    char text[1024];
    snprintf(text, sizeof text,
             "Command buffer \"%s\" failed with error %ld, so its readings count as lost: %s", name,
             SEND(long, error, "code"), objc_error_text(error));
    hook_warn(text);
}

void work_record(struct work *work, id timed)
{
    const char *name = work->name.label ? work->name.label : "command buffer";
    id error = SEND(id, timed, "error");
    struct interval whole = NO_INTERVAL;
    if (error)
        report_failure(name, error);
    else
        whole = (struct interval){nanoseconds(SEND(double, timed, "GPUStartTime")),
                                  nanoseconds(SEND(double, timed, "GPUEndTime"))};
    struct recording r = {
        .work = work,
        .session = steer_session(),
        .stamp = work->steering.stamp,
        .buffer_series = series_of(&(struct gear_series_options){
            .name = name, .kind = GEAR_COMMAND_BUFFER, .track = work->name.track}),
        .is_measurable = work->device->counters.descriptor != NULL,
        .has_times = is_known(whole),
    };
    r.stamp.spoiled |= atomic_load(&work->steering.spoiled);
    put(&r, r.buffer_series, whole);
    put_parts(&r, whole);
    if (r.has_times)
        steer_gpu_time(work->device->object, whole.start_ns, whole.end_ns - whole.start_ns);
}
