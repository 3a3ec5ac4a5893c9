#include "clients/metal/work.h"

#include <stdlib.h>

#include "clients/metal/names.h"
#include "common/buffer.h"

/* A shader that is noted twice does no harm, so the search for it can be short. */
enum {
    USES_SEARCHED = 64
};

/* Like ARRAY_PUSH, but the first allocation serves most buffers. The caller fills the new item. */
static void *with_room(void *items, size_t count, size_t item_size)
{
    enum {
        FIRST_ITEMS = 8
    };
    if (count == 0 && !items)
        return malloc(FIRST_ITEMS * item_size);
    bool is_full = count >= FIRST_ITEMS && (count & (count - 1)) == 0;
    return is_full ? realloc(items, 2 * count * item_size) : items;
}

struct work *work_new(id queue, struct queue_record *record)
{
    struct work *work = malloc(sizeof *work);
    if (!work)
        return NULL;
    *work = (struct work){.queue = queue,
                          .queue_record = queues_hold(record),
                          .device = record->device,
                          .bind_lock = PTHREAD_MUTEX_INITIALIZER};
    return work;
}

void work_free(struct work *work)
{
    if (!work)
        return;
    if (work->encoder)
        registry_take(&metal.encoders, work->encoder);
    /* The app has left a parallel encoder's child open, and that still points here. */
    if (atomic_load(&work->open_children))
        return;
    steer_done(&work->steering);
    queues_drop(work->queue_record);
    counters_return(&work->device->counters, work->ranges);
    pthread_mutex_destroy(&work->bind_lock);
    free(work->groups);
    free(work->passes);
    free(work->uses);
    free(work);
}

void work_place(struct work *work, id buffer)
{
    work->name.label = name_of_label(buffer);
    if (work->has_frame)
        return;
    work->name.track = queues_track(work->queue_record, work->queue);
    work->steering.stamp = frames_join(work->name);
    work->has_frame = true;
}

void work_push_group(struct work *work, const char *name)
{
    if (++work->depth > WORK_MAX_GROUP_DEPTH)
        return;
    struct group *group = ARRAY_PUSH(work->groups, work->group_count);
    if (!group)
        return;
    *group = (struct group){.name = name ? name : "group", .parent = work->open_group};
    work->open_group = work->group_count;
}

void work_pop_group(struct work *work)
{
    if (work->depth && work->depth-- <= WORK_MAX_GROUP_DEPTH && work->open_group)
        work->open_group = work->groups[work->open_group - 1].parent;
}

static void take_slots(struct work *work, struct pass *pass)
{
    size_t count = pass->type == PASS_RENDER ? 4 : 2;
    struct range *range = work->ranges;
    if (!range || range->used + count > COUNTERS_PER_RANGE) {
        if (!(range = counters_borrow(&work->device->counters)))
            return;
        range->next = work->ranges;
        work->ranges = range;
    }
    pass->range = range;
    pass->slot = range->used;
    range->used += count;
}

struct pass *work_add_pass(struct work *work, enum pass_type type, bool timed)
{
    struct pass *passes = with_room(work->passes, work->pass_count, sizeof *passes);
    if (!passes)
        return NULL;
    work->passes = passes;
    struct pass *pass = &passes[work->pass_count++];
    *pass = (struct pass){.type = type, .group = work->open_group, .first_use = work->use_count};
    if (timed)
        take_slots(work, pass);
    return pass;
}

static void note_use(struct work *work, const struct pass *pass, const struct shader *shader)
{
    for (size_t i = work->use_count; i > pass->first_use && work->use_count - i < USES_SEARCHED;) {
        if (work->uses[--i] == shader)
            return;
    }
    if (work->use_count == WORK_MAX_USES)
        return;
    const struct shader **uses = with_room(work->uses, work->use_count, sizeof(struct shader *));
    if (!uses)
        return;
    work->uses = uses;
    uses[work->use_count++] = shader;
}

void work_bind(struct work *work, const struct pipeline *pipeline)
{
    bool is_shared = atomic_load(&work->open_children) > 0;
    if (is_shared)
        pthread_mutex_lock(&work->bind_lock);
    struct pass *pass = &work->passes[work->pass_count - 1];
    const char *last_stage = NULL;
    for (size_t i = 0; i < PIPELINE_MAX_FUNCTIONS; i++) {
        const struct shader *shader = pipeline->functions[i].shader;
        if (shader) {
            note_use(work, pass, shader);
            last_stage = shader->function;
        }
    }
    if (!pass->function)
        pass->function = last_stage;
    pass->has_several_pipelines |= pass->function != last_stage;
    if (is_shared)
        pthread_mutex_unlock(&work->bind_lock);
}
