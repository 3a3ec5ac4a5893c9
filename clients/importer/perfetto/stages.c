#include <inttypes.h>
#include <stdlib.h>

#include "clients/importer/perfetto/reader.h"

enum {
    STAGE_DURATION = 2,
    STAGE_OLD_QUEUE = 3,
    STAGE_OLD_STAGE = 4,
    STAGE_CONTEXT = 5,
    STAGE_SPECIFICATIONS = 7,
    STAGE_GPU = 11,
    STAGE_QUEUE_IID = 13,
    STAGE_STAGE_IID = 14,
    STAGE_NAME = 17,
    STAGE_KERNEL_IID = 19,
    STAGE_NAME_IID = 20,

    SPECIFIED_CONTEXT = 1,
    SPECIFIED_QUEUES = 2,
    SPECIFIED_STAGES = 3,
    SPECIFIED_NAME = 1,
    CONTEXT_ID = 1,
    CONTEXT_PID = 2,
    CONTEXT_API = 3,

    MAX_GPUS = 256,
};

/* One process's work on one hardware queue. */
struct perfetto_queue {
    struct {
        int64_t gpu, pid, name;
    } key;
    uint32_t track, process;
    uint64_t api;
};

static bool list_names(struct perfetto *reader, struct view specifications, uint32_t field,
                       enum perfetto_table table, struct error *err)
{
    struct view item;
    for (uint64_t i = 0; proto_take_repeated(&specifications, field, &item); i++) {
        if (!perfetto_intern(reader, table, i, proto_bytes_in(item, SPECIFIED_NAME), err))
            return false;
    }
    return true;
}

static bool specify(struct perfetto *reader, struct view specifications, struct error *err)
{
    struct view context = proto_bytes_in(specifications, SPECIFIED_CONTEXT);
    return list_names(reader, specifications, SPECIFIED_QUEUES, PERFETTO_OLD_QUEUES, err) &&
           list_names(reader, specifications, SPECIFIED_STAGES, PERFETTO_OLD_STAGES, err) &&
           (context.size == 0 ||
            perfetto_intern(reader, PERFETTO_OLD_CONTEXTS, proto_number_in(context, CONTEXT_ID),
                            context, err));
}

static struct view queue_name(struct perfetto *reader, const struct proto *stage)
{
    return proto_has_number(stage, STAGE_QUEUE_IID)
               ? perfetto_interned(reader, PERFETTO_GPU_NAMES, proto_number(stage, STAGE_QUEUE_IID))
               : perfetto_interned(reader, PERFETTO_OLD_QUEUES,
                                   proto_number(stage, STAGE_OLD_QUEUE));
}

static struct view stage_name(struct perfetto *reader, const struct proto *stage)
{
    static const struct {
        uint32_t field;
        enum perfetto_table table;
    } SOURCES[] = {
        {STAGE_NAME_IID, PERFETTO_EVENT_NAMES},
        {STAGE_KERNEL_IID, PERFETTO_KERNELS},
        {STAGE_STAGE_IID, PERFETTO_GPU_NAMES},
        {STAGE_OLD_STAGE, PERFETTO_OLD_STAGES},
    };
    struct view name = proto_bytes(stage, STAGE_NAME);
    for (size_t i = 0; name.size == 0 && i < COUNT_OF(SOURCES); i++) {
        if (proto_has_number(stage, SOURCES[i].field))
            name =
                perfetto_interned(reader, SOURCES[i].table, proto_number(stage, SOURCES[i].field));
    }
    if (name.size == 0)
        perfetto_skip(reader,
                      "Render stages kept as \"Unknown stage\", as the trace lacks their names");
    return name.size ? name : view_of("Unknown stage");
}

static bool find_track(struct perfetto *reader, const struct proto *stage, uint32_t *out,
                       struct error *err)
{
    struct trace *trace = &reader->trace;
    uint64_t id = proto_number(stage, STAGE_CONTEXT);
    struct view context = perfetto_interned(reader, PERFETTO_CONTEXTS, id);
    context = context.size ? context : perfetto_interned(reader, PERFETTO_OLD_CONTEXTS, id);
    uint32_t name;
    if (!trace_text(trace, queue_name(reader, stage), &name, err))
        return false;
    struct perfetto_queue queue = {
        .key = {(int64_t)proto_number(stage, STAGE_GPU),
                (int64_t)proto_number_in(context, CONTEXT_PID), name},
        .api = proto_number_in(context, CONTEXT_API),
    };
    size_t known = trace->track_count;
    if (!trace_track(trace, DICTIONARY_KEY(queue.key), out, err))
        return false;
    if (*out < known)
        return true;
    queue.track = *out;
    if (queue.key.pid && !trace_process_numbered(trace, queue.key.pid, &queue.process, err))
        return false;
    if (!ARRAY_PUSH(reader->queues, reader->queue_count))
        return error_memory(err);
    reader->queues[reader->queue_count - 1] = queue;
    return true;
}

bool perfetto_render_stage(struct perfetto *reader, struct view payload, struct error *err)
{
    struct proto stage;
    if (!proto_open(&stage, payload))
        return perfetto_skip(reader, PERFETTO_DAMAGED);
    if (!specify(reader, proto_bytes(&stage, STAGE_SPECIFICATIONS), err))
        return false;
    if (!proto_has_number(&stage, STAGE_DURATION))
        return proto_has_bytes(&stage, STAGE_SPECIFICATIONS) ||
               perfetto_skip(reader, PERFETTO_UNTIMED);
    struct mark mark = {.value = (int64_t)proto_number(&stage, STAGE_DURATION)};
    struct slice_style style = {
        .kind = proto_has_number(&stage, STAGE_KERNEL_IID) ? KIND_DRAW : KIND_PASS,
    };
    uint32_t track;
    return !perfetto_packet_time(reader, &mark.start_ns) ||
           (trace_text(&reader->trace, stage_name(reader, &stage), &style.name, err) &&
            trace_style(&reader->trace, style, &mark.style, err) &&
            find_track(reader, &stage, &track, err) && trace_add(&reader->trace, track, mark, err));
}

static struct marks *marks_of(struct perfetto *reader, const struct perfetto_queue *queue)
{
    return &reader->trace.tracks[queue->track].marks;
}

static void leave_out(struct perfetto *reader, const struct perfetto_queue *queue, const char *what)
{
    builder_tally(reader->trace.import->builder, what, (int64_t)marks_of(reader, queue)->count);
    marks_of(reader, queue)->count = 0;
}

static double work_ns(struct marks marks)
{
    double sum_ns = 0;
    for (size_t i = 0; i < marks.count; i++)
        sum_ns += (double)marks.items[i].value + 1; /* so that stages without a length count too */
    return sum_ns;
}

/* A queue of the GPU that did the most work, or NULL. */
static const struct perfetto_queue *find_busiest(struct perfetto *reader)
{
    double totals_ns[MAX_GPUS] = {0}, most_ns = 0;
    const struct perfetto_queue *busiest = NULL;
    for (size_t i = 0; i < reader->queue_count; i++) {
        const struct perfetto_queue *queue = &reader->queues[i];
        double *total_ns = &totals_ns[(uint64_t)queue->key.gpu % MAX_GPUS];
        *total_ns += work_ns(*marks_of(reader, queue));
        busiest = *total_ns > most_ns ? queue : busiest;
        most_ns = *total_ns > most_ns ? *total_ns : most_ns;
    }
    return busiest;
}

static bool name_queue(struct perfetto *reader, const struct perfetto_queue *queue, int64_t gpu,
                       struct error *err)
{
    struct view name = trace_text_at(&reader->trace, (uint32_t)queue->key.name);
    struct buffer *text = &reader->scratch;
    buffer_clear(text);
    buffer_print(text, "GPU");
    if (queue->key.gpu != gpu)
        buffer_print(text, " %" PRId64, queue->key.gpu);
    buffer_print(text, "/%s", name.size ? name.bytes : "unknown queue");
    return text->failed ? error_memory(err)
                        : trace_text(&reader->trace, view_of_buffer(text),
                                     &reader->trace.tracks[queue->track].name, err);
}

static void warn_of_sharing(struct perfetto *reader)
{
    const struct perfetto_queue *first = NULL;
    for (size_t i = 0; i < reader->queue_count; i++) {
        const struct perfetto_queue *queue = &reader->queues[i];
        if (!queue->process || marks_of(reader, queue)->count == 0)
            continue;
        first = first ? first : queue;
        if (queue->process == first->process)
            continue;
        builder_warn(reader->trace.import->builder,
                     "The render stages are those of several processes, such as %" PRId64
                     " and %" PRId64 ". Choose one with --process.",
                     first->key.pid, queue->key.pid);
        return;
    }
}

bool perfetto_choose_gpu(struct perfetto *reader, int64_t *gpu, struct error *err)
{
    static const char *const APIS[] = {NULL, "OpenGL", "Vulkan", "OpenCL", "CUDA", "HIP"};
    struct import *import = reader->trace.import;
    for (size_t i = 0; i < reader->queue_count; i++) {
        if (reader->trace.processes[reader->queues[i].process].left_out)
            leave_out(reader, &reader->queues[i], "Render stages of other processes, left out");
    }
    const struct perfetto_queue *busiest = find_busiest(reader);
    if (!busiest)
        return true;
    *gpu = busiest->key.gpu;
    for (size_t i = 0; i < reader->queue_count; i++) {
        const struct perfetto_queue *queue = &reader->queues[i];
        if (queue->key.gpu != *gpu && !import_switch(import, "all"))
            leave_out(reader, queue, "Render stages of less busy GPUs, left out without --all");
        if (!name_queue(reader, queue, *gpu, err))
            return false;
    }
    if (!import_switch(import, "all"))
        warn_of_sharing(reader);
    const char *api = busiest->api < COUNT_OF(APIS) ? APIS[busiest->api] : NULL;
    return !api || builder_field(import->builder, "api", api, err);
}
