#include "clients/hook/experiment.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/lib/keys.h"
#include "common/buffer.h"
#include "common/system.h"
#include "common/wire.h"

struct experiment_series {
    gear_series handle; /* 0 until named */
    size_t shaders_told;
};

/* One name for one source, so the name holds a hash. */
static char *name_of(const struct edit *edit)
{
    struct buffer name = {0};
    if (edit->hash)
        buffer_print(&name, "%s %.8s", edit->name, edit->hash);
    else
        buffer_print(&name, "%s %08x", edit->name,
                     (unsigned)keys_hash(edit->source, strlen(edit->source)));
    return name.bytes;
}

struct experiment *experiment_open(struct gear_options options, const struct edit *edit,
                                   uint32_t number)
{
    struct experiment *experiment = malloc(sizeof *experiment);
    if (!experiment)
        return NULL;
    struct run_id id = wire_id_text(system_random_id());
    options.run_id = id.text;
    *experiment = (struct experiment){
        .run = gear_open(&options),
        .number = number,
        .seed = system_random_id(),
        .from_frame = INT64_MAX,
        .until_frame = INT64_MAX,
        .name = name_of(edit),
        .language = strdup(edit->language),
        .source = edit->source ? strdup(edit->source) : NULL,
        .hash = edit->hash ? strdup(edit->hash) : NULL,
    };
    if (experiment->run && experiment->name && experiment->language &&
        (experiment->source || experiment->hash))
        return experiment;
    experiment_close(experiment);
    return NULL;
}

void experiment_close(struct experiment *experiment)
{
    if (!experiment)
        return;
    gear_close(experiment->run, NULL);
    for (size_t i = 0; i < experiment->replaced_count; i++)
        free(experiment->replaced[i]);
    free(experiment->replaced);
    free(experiment->series);
    free(experiment->name);
    free(experiment->language);
    free(experiment->source);
    free(experiment->hash);
    free(experiment);
}

static bool is_replaced(const struct experiment *experiment, const char *shader)
{
    for (size_t i = 0; shader && i < experiment->replaced_count; i++) {
        if (experiment->replaced[i] && strcmp(experiment->replaced[i], shader) == 0)
            return true;
    }
    return false;
}

void experiment_replaces(struct experiment *experiment, const char *shader)
{
    if (!is_replaced(experiment, shader) &&
        ARRAY_PUSH(experiment->replaced, experiment->replaced_count))
        experiment->replaced[experiment->replaced_count - 1] = strdup(shader);
}

static void tell_shader(struct experiment *experiment, gear_series handle,
                        struct gear_shader_options shader)
{
    shader.arm = GEAR_BASELINE;
    gear_shader(experiment->run, handle, &shader);
    if (is_replaced(experiment, shader.name)) {
        shader = (struct gear_shader_options){
            .name = experiment->name,
            .language = experiment->language,
            .source = experiment->source,
            .hash = experiment->hash,
        };
    }
    shader.arm = GEAR_MODIFIED;
    gear_shader(experiment->run, handle, &shader);
}

static gear_series handle_of(struct experiment *experiment, const struct journal *journal,
                             gear_series series)
{
    const struct journal_series *known = journal_find(journal, series);
    if (!known)
        return GEAR_UNNAMED;
    while (experiment->series_count < journal->series_count) {
        if (!ARRAY_PUSH(experiment->series, experiment->series_count))
            return GEAR_UNNAMED;
    }
    struct experiment_series *own = &experiment->series[series];
    if (!own->handle) {
        struct gear_series_options options = known->options;
        options.parent = options.parent ? handle_of(experiment, journal, options.parent) : 0;
        own->handle = gear_name(experiment->run, &options);
    }
    while (own->shaders_told < known->shader_count)
        tell_shader(experiment, own->handle, journal->shaders[known->shaders[own->shaders_told++]]);
    return own->handle;
}

void experiment_span(struct experiment *experiment, const struct journal *journal,
                     gear_series series, struct stamp stamp, int64_t start_ns, int64_t duration_ns)
{
    /* The run's own frames count from 0, so that its blocks begin where the daemon expects. */
    int64_t frame = stamp.frame - experiment->from_frame - SESSION_WARM_FRAMES;
    if (frame >= 0)
        gear_record(experiment->run, handle_of(experiment, journal, series), frame, start_ns,
                    stamp.spoiled ? GEAR_LOST : duration_ns, stamp.arm);
}
