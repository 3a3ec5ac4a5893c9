#include "clients/vulkan/pipelines.h"

#include <stdio.h>
#include <stdlib.h>

#include "clients/vulkan/blueprint.h"
#include "clients/vulkan/layer.h"
#include "clients/vulkan/steer_state.h"
#include "clients/vulkan/swap.h"

/* A module or a pipeline of the app's. */
struct object {
    size_t copies; /* a driver may give equal objects one handle */

    const struct module *module;
    const char *name;

    const struct program *program;
    struct original *original; /* NULL unless it may be swapped */
};

static void release(struct steering *steering, struct object *object)
{
    if (object)
        swap_forget(steering->swap, object->original);
    free(object);
}

static void remember(struct steering *steering, struct table *table, const void *key,
                     struct object object)
{
    struct object *copy = malloc(sizeof *copy);
    pthread_rwlock_wrlock(&steering->lock);
    struct object *equal = table_get(table, key);
    bool is_kept = !equal && copy && table_put(table, key, copy);
    if (is_kept)
        *(equal = copy) = object;
    if (equal)
        equal->copies++;
    pthread_rwlock_unlock(&steering->lock);
    if (!is_kept) {
        swap_forget(steering->swap, object.original);
        free(copy);
    }
}

/* Before the driver's own destroy, after which another thread may be given the handle. */
static void forget(struct steering *steering, struct table *table, const void *key)
{
    pthread_rwlock_wrlock(&steering->lock);
    struct object *object = table_get(table, key);
    object = object && --object->copies == 0 ? table_take(table, key) : NULL;
    pthread_rwlock_unlock(&steering->lock);
    release(steering, object);
}

/* Zero if it is not known. */
static struct object recall(struct steering *steering, const struct table *table, const void *key)
{
    pthread_rwlock_rdlock(&steering->lock);
    const struct object *object = table_get(table, key);
    struct object copy = object ? *object : (struct object){0};
    pthread_rwlock_unlock(&steering->lock);
    return copy;
}

static VkResult create_module(VkDevice handle, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *out)
{
    struct device *device = device_of(handle);
    struct steering *steering = device->steering;
    VkResult result = device->next.CreateShaderModule(handle, info, allocator, out);
    if (result == VK_SUCCESS)
        remember(steering, &steering->modules, HANDLE_KEY(*out),
                 (struct object){.module = shaders_module(info, steering->swap != NULL)});
    return result;
}

static void destroy_module(VkDevice handle, VkShaderModule module,
                           const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(handle);
    forget(device->steering, &device->steering->modules, HANDLE_KEY(module));
    device->next.DestroyShaderModule(handle, module, allocator);
}

/* ---- Pipelines ---- */

struct lineup {
    const struct shader *shaders[PROGRAM_MAX_STAGES];
    size_t count;
};

static void line_up(struct lineup *lineup, const struct shader *shader)
{
    if (shader && lineup->count < PROGRAM_MAX_STAGES)
        lineup->shaders[lineup->count++] = shader;
}

/* A stage may bring its code with it, or only the driver's identifier of it. */
static const struct shader *shader_of(struct steering *steering,
                                      const VkPipelineShaderStageCreateInfo *stage)
{
    const VkShaderModuleCreateInfo *code =
        dispatch_chained(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    struct object known = recall(steering, &steering->modules, HANDLE_KEY(stage->module));
    if (!stage->module && code)
        known.module = shaders_module(code, steering->swap != NULL);
    return known.module ? shaders_stage(known.module, known.name, stage) : NULL;
}

static const struct program *program_of_compute(struct steering *steering,
                                                const VkComputePipelineCreateInfo *info)
{
    struct lineup lineup = {0};
    line_up(&lineup, shader_of(steering, &info->stage));
    return shaders_program(NULL, lineup.shaders, lineup.count);
}

/* Where the stages come from libraries or are no part of one, their pointer may dangle. */
static bool has_own_stages(const VkGraphicsPipelineCreateInfo *info, bool has_libraries)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts =
        dispatch_chained(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    if (parts)
        return parts->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                               VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
    return !has_libraries && !(blueprint_flags(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
}

static const struct program *program_of_graphics(struct steering *steering,
                                                 const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineLibraryCreateInfoKHR *linked =
        dispatch_chained(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    uint32_t libraries = linked ? linked->libraryCount : 0;
    uint32_t stages = has_own_stages(info, libraries > 0) ? info->stageCount : 0;
    struct lineup lineup = {0};
    for (uint32_t i = 0; i < stages; i++)
        line_up(&lineup, shader_of(steering, &info->pStages[i]));
    for (uint32_t i = 0; i < libraries; i++) {
        const struct program *part =
            recall(steering, &steering->pipelines, HANDLE_KEY(linked->pLibraries[i])).program;
        for (size_t j = 0; part && j < part->count; j++)
            line_up(&lineup, part->shaders[j]);
    }
    return shaders_program(NULL, lineup.shaders, lineup.count);
}

/* One call, which may make several pipelines. */
struct compile {
    struct stamp frame;
    int64_t start_ns, end_ns;
    const struct program *first;
    uint32_t made;
};

static void adopt(struct steering *steering, struct compile *compile, VkPipeline pipeline,
                  const struct program *program, struct original *original)
{
    if (compile->made++ == 0)
        compile->first = program;
    remember(steering, &steering->pipelines, HANDLE_KEY(pipeline),
             (struct object){.program = program, .original = original});
}

/* A pipeline gets its own name only later, so the compile takes that of its last stage. */
static void record_compile(const struct compile *compile)
{
    if (compile->made == 0)
        return;
    const struct program *first = compile->first;
    const struct shader *last = first && first->count ? first->shaders[first->count - 1] : NULL;
    const char *name = !last ? "pipeline" : last->label ? last->label : last->name;
    char batch[NAMES_MAX_BYTES + 1];
    snprintf(batch, sizeof batch, "%.200s and %u more", name, compile->made - 1);
    const struct gear_series_options series = {
        .name = lexicon_name(&layer.lexicon, compile->made > 1 ? batch : name),
        .kind = GEAR_COMPILE,
        .track = "compiler",
    };
    session_span(layer_session(), lexicon_series(&layer.lexicon, &series), compile->frame,
                 compile->start_ns, compile->end_ns - compile->start_ns);
}

/* A call that fails may still make some of its pipelines. The others are null. */
static VkResult create_compute(VkDevice handle, VkPipelineCache cache, uint32_t count,
                               const VkComputePipelineCreateInfo *infos,
                               const VkAllocationCallbacks *allocator, VkPipeline *out)
{
    struct device *device = device_of(handle);
    struct compile compile = {.frame = frames_current(), .start_ns = gear_now()};
    VkResult result =
        device->next.CreateComputePipelines(handle, cache, count, infos, allocator, out);
    compile.end_ns = gear_now();
    for (uint32_t i = 0; i < count; i++) {
        if (!out[i])
            continue;
        const struct program *program = program_of_compute(device->steering, &infos[i]);
        adopt(device->steering, &compile, out[i], program,
              swap_compute(device->steering->swap, device, program, &infos[i]));
    }
    record_compile(&compile);
    return result;
}

static VkResult create_graphics(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                const VkGraphicsPipelineCreateInfo *infos,
                                const VkAllocationCallbacks *allocator, VkPipeline *out)
{
    struct device *device = device_of(handle);
    struct compile compile = {.frame = frames_current(), .start_ns = gear_now()};
    VkResult result =
        device->next.CreateGraphicsPipelines(handle, cache, count, infos, allocator, out);
    compile.end_ns = gear_now();
    for (uint32_t i = 0; i < count; i++) {
        if (!out[i])
            continue;
        const struct program *program = program_of_graphics(device->steering, &infos[i]);
        adopt(device->steering, &compile, out[i], program,
              swap_graphics(device->steering->swap, device, program, &infos[i]));
    }
    record_compile(&compile);
    return result;
}

static void destroy_pipeline(VkDevice handle, VkPipeline pipeline,
                             const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(handle);
    forget(device->steering, &device->steering->pipelines, HANDLE_KEY(pipeline));
    device->next.DestroyPipeline(handle, pipeline, allocator);
}

/* Gives the pipeline to bind, which may be a twin. */
static VkPipeline will_bind(struct recording *recording, VkPipelineBindPoint point,
                            VkPipeline pipeline)
{
    struct steering *steering = recording->device->steering;
    struct object known = recall(steering, &steering->pipelines, HANDLE_KEY(pipeline));
    const struct shading *shading = NULL;
    if (known.program) {
        bool is_steered =
            swap_bind(steering->swap, recording, known.program, known.original, &pipeline);
        shading = is_steered ? &known.program->steered.shading : &known.program->plain.shading;
    }
    recording_bind(recording, point, shading);
    return pipeline;
}

static void bind_pipeline(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipeline pipeline)
{
    struct recording *recording = recording_of(handle);
    recording->device->next.CmdBindPipeline(handle, point, will_bind(recording, point, pipeline));
}

/* Group 0 is the pipeline's own stages. The others' shaders are not known. */
static void bind_group(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipeline pipeline,
                       uint32_t group)
{
    struct recording *recording = recording_of(handle);
    if (group == 0)
        pipeline = will_bind(recording, point, pipeline);
    else
        recording_bind(recording, point, NULL);
    recording->device->next.CmdBindPipelineShaderGroupNV(handle, point, pipeline, group);
}

/* A shader object for any stage, even a null one, unbinds the pipeline that has such stages. */
static void bind_shaders(VkCommandBuffer handle, uint32_t count,
                         const VkShaderStageFlagBits *stages, const VkShaderEXT *shaders)
{
    struct recording *recording = recording_of(handle);
    for (uint32_t i = 0; i < count; i++) {
        bool is_compute = stages[i] == VK_SHADER_STAGE_COMPUTE_BIT;
        recording_bind(
            recording,
            is_compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS, NULL);
    }
    recording->device->next.CmdBindShadersEXT(handle, count, stages, shaders);
}

void pipelines_name(struct device *device, const VkDebugUtilsObjectNameInfoEXT *info)
{
    bool is_pipeline = info->objectType == VK_OBJECT_TYPE_PIPELINE;
    if (!is_pipeline && info->objectType != VK_OBJECT_TYPE_SHADER_MODULE)
        return;
    struct steering *steering = device->steering;
    const char *name = info->pObjectName ? lexicon_name(&layer.lexicon, info->pObjectName) : NULL;
    pthread_rwlock_wrlock(&steering->lock);
    struct object *object = table_get(is_pipeline ? &steering->pipelines : &steering->modules,
                                      HANDLE_KEY(info->objectHandle));
    const struct program *program = object ? object->program : NULL;
    if (object)
        object->name = name;
    if (program && (program = shaders_program(name, program->shaders, program->count)))
        object->program = program;
    pthread_rwlock_unlock(&steering->lock);
}

static void release_all(struct steering *steering, struct table *table)
{
    for (size_t i = 0; i < table->capacity; i++)
        release(steering, table->slots[i].value);
    table_free(table);
}

void pipelines_close(struct device *device)
{
    release_all(device->steering, &device->steering->pipelines);
    release_all(device->steering, &device->steering->modules);
}

const struct intercept PIPELINE_INTERCEPTS[] = {
    INTERCEPT(CreateShaderModule, create_module),
    INTERCEPT(DestroyShaderModule, destroy_module),
    INTERCEPT(CreateComputePipelines, create_compute),
    INTERCEPT(CreateGraphicsPipelines, create_graphics),
    INTERCEPT(DestroyPipeline, destroy_pipeline),
    INTERCEPT(CmdBindPipeline, bind_pipeline),
    INTERCEPT(CmdBindPipelineShaderGroupNV, bind_group),
    INTERCEPT(CmdBindShadersEXT, bind_shaders),
    {0},
};
