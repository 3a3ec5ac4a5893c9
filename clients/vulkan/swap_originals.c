/* Keeps what is needed to make each of the app's pipelines again, and their twins. */
#include <stdlib.h>
#include <string.h>

#include "clients/vulkan/spares.h"
#include "clients/vulkan/steer_state.h"
#include "clients/vulkan/swap_state.h"

static void original_free(struct original *original)
{
    const struct device *device = original->device;
    for (struct twin *twin; (twin = original->twins); free(twin)) {
        device->next.DestroyPipeline(device->handle, twin->handle, NULL);
        original->twins = twin->older;
    }
    if (original->blueprint)
        spares_drop(device->steering->spares, original->blueprint);
    blueprint_free(original->blueprint);
    free(original->obstacle);
    free(original);
}

static void drop(struct swap *swap, struct original *original)
{
    pthread_mutex_lock(&swap->lock);
    bool is_last = --original->holds == 0;
    pthread_mutex_unlock(&swap->lock);
    if (is_last)
        original_free(original);
}

static void note_modules(struct swap *swap, const struct program *program)
{
    for (size_t i = 0; i < program->count; i++) {
        const struct module *module = program->shaders[i]->module;
        if (!table_get(&swap->modules, module) && table_put(&swap->modules, module, swap))
            buffer_append(&swap->shaders, &program->shaders[i], sizeof(void *));
    }
}

static bool is_whole(struct device *device, const struct program *program,
                     const struct blueprint *blueprint, struct error *err)
{
    if (program->count != blueprint->stage_count)
        return error_input(err, "its pipeline has a stage with no SPIR-V");
    return spares_hold(device->steering->spares, blueprint) || error_memory(err);
}

/* Takes the blueprint. If that is NULL, *err says why. */
static struct original *adopt(struct swap *swap, struct device *device,
                              const struct program *program, struct blueprint *blueprint,
                              struct error *err)
{
    struct original *original = malloc(sizeof *original);
    if (!original || (blueprint && !is_whole(device, program, blueprint, err))) {
        blueprint_free(blueprint);
        blueprint = NULL;
    }
    if (!original)
        return NULL;
    *original = (struct original){
        .device = device,
        .program = program,
        .blueprint = blueprint,
        .obstacle = blueprint ? NULL : strdup(err->message),
        .holds = 1,
    };
    pthread_mutex_lock(&swap->lock);
    swap->changes += table_put(&swap->originals, original, original);
    note_modules(swap, program);
    pthread_mutex_unlock(&swap->lock);
    return original;
}

struct original *swap_compute(struct swap *swap, struct device *device,
                              const struct program *program,
                              const VkComputePipelineCreateInfo *info)
{
    struct blueprint *blueprint = NULL;
    struct error err;
    if (!swap || !program)
        return NULL;
    blueprint_of_compute(info, &blueprint, &err);
    return adopt(swap, device, program, blueprint, &err);
}

struct original *swap_graphics(struct swap *swap, struct device *device,
                               const struct program *program,
                               const VkGraphicsPipelineCreateInfo *info)
{
    struct blueprint *blueprint = NULL;
    struct attachments subpass;
    struct error err;
    if (!swap || !program || (blueprint_flags(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR))
        return NULL;
    if (spares_attachments(device->steering->spares, info, &subpass))
        blueprint_of_graphics(info, subpass, &blueprint, &err);
    else
        error_format(&err, ERROR_SYSTEM, "the layer does not know its render pass");
    return adopt(swap, device, program, blueprint, &err);
}

struct twin *swap_twin(const struct swap *swap, const struct original *original)
{
    struct twin *newest = original ? original->twins : NULL;
    return newest && newest->trial == swap->trial.number ? newest : NULL;
}

void swap_forget(struct swap *swap, struct original *original)
{
    if (!original)
        return;
    pthread_mutex_lock(&swap->lock);
    table_take(&swap->originals, original);
    swap->changes++;
    swap->trial.twin_count -= swap_twin(swap, original) != NULL;
    pthread_mutex_unlock(&swap->lock);
    drop(swap, original);
}

static struct original *hold_next(struct swap *swap)
{
    struct original *next = NULL;
    pthread_mutex_lock(&swap->lock);
    bool has_changed = swap->edition.changes_seen != swap->changes;
    for (size_t i = 0; has_changed && !next && i < swap->originals.capacity; i++) {
        struct original *each = swap->originals.slots[i].value;
        if (each && shaders_find(each->program, swap->trial.target) && !swap_twin(swap, each))
            next = each;
    }
    if (next)
        next->holds++;
    else
        swap->edition.changes_seen = swap->changes;
    pthread_mutex_unlock(&swap->lock);
    return next;
}

static bool build(struct swap *swap, struct original *original, struct error *err)
{
    if (!original->blueprint)
        return original->obstacle ? error_input(err, "%s", original->obstacle) : error_memory(err);
    struct twin *twin = malloc(sizeof *twin);
    if (!twin)
        return error_memory(err);
    *twin = (struct twin){original->twins, swap->trial.number, VK_NULL_HANDLE, INT64_MAX};
    struct change change = {swap->trial.target, swap->edition.code};
    if (!twin_build(original->device, original->blueprint, original->program, change, &twin->handle,
                    err)) {
        free(twin);
        return false;
    }
    pthread_mutex_lock(&swap->lock);
    original->twins = twin;
    swap->trial.twin_count += table_get(&swap->originals, original) != NULL;
    pthread_mutex_unlock(&swap->lock);
    return true;
}

bool swap_build_next(struct swap *swap, bool *has_more, struct error *err)
{
    struct original *original = hold_next(swap);
    *has_more = original != NULL;
    if (!original)
        return true;
    const char *name = shaders_find(original->program, swap->trial.target)->name;
    bool ok = build(swap, original, err) || error_at(err, "it cannot stand in for %s", name);
    if (ok && swap->trial.experiment)
        session_replaces(swap->session, name);
    drop(swap, original);
    return ok;
}
