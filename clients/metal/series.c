#include "clients/metal/series.h"

#include "clients/metal/hook.h"
#include "common/model.h"

/* Series and their uses of shaders share one set. */
enum {
    MAX_REMEMBERED = 2 * MODEL_MAX_SERIES
};

static bool has_room(void)
{
    return atomic_load(&metal.series.count) < MAX_REMEMBERED;
}

gear_series series_of(const struct gear_series_options *options)
{
    uintptr_t key[] = {(uintptr_t)options->name, (uintptr_t)options->track,
                       (uintptr_t)options->parent << 32 | options->kind};
    const gear_series *known = interned_find(&metal.series, key, sizeof key);
    if (known)
        return *known;
    gear_series series = session_name(steer_session(), options);
    if (has_room())
        interned_add(&metal.series, key, sizeof key, &series, sizeof series);
    return series;
}

void series_runs(gear_series series, const struct shader *shader)
{
    uintptr_t key[] = {series, (uintptr_t)shader};
    if (series == GEAR_UNNAMED || interned_find(&metal.series, key, sizeof key) || !has_room())
        return;
    interned_add(&metal.series, key, sizeof key, "", 1);
    const struct library *library = shader->library;
    session_shader(steer_session(), series,
                   &(struct gear_shader_options){
                       .name = shader->name,
                       .language = "msl",
                       .source = library->source,
                       .hash = *library->hash ? library->hash : NULL,
                   });
}
