#include "clients/metal/series.h"

#include "clients/metal/hook.h"

gear_series series_of(const struct gear_series_options *options)
{
    return lexicon_series(&metal.lexicon, options);
}

void series_runs(gear_series series, const struct shader *shader)
{
    if (!lexicon_is_new_use(&metal.lexicon, series, shader))
        return;
    const struct library *library = shader->library;
    session_shader(steer_session(), series,
                   &(struct gear_shader_options){
                       .name = shader->name,
                       .language = "msl",
                       .source = library->source,
                       .hash = *library->hash ? library->hash : NULL,
                   });
}
