#include <errno.h>
#include <unistd.h>

#include "clients/cli/reply.h"
#include "clients/cli/scratch.h"
#include "clients/cli/typed.h"
#include "clients/cli/upload.h"
#include "clients/cli/views/prose.h"
#include "common/names.h"
#include "common/system.h"

static bool add_series(json_t *list, const char *text, const char *unit, struct error *err)
{
    json_t *series;
    if (!typed_series(text, unit, &series, err))
        return false;
    if (json_array_append_new(list, series) != 0)
        return error_memory(err);
    const char *name = reply_text(series, "name");
    for (size_t i = 0; i + 1 < json_array_size(list); i++) {
        if (reply_says(json_array_get(list, i), "name", name))
            return error_input(err, "%.80s is named twice; put commas between its figures", name);
    }
    return true;
}

static bool add_lock(json_t *file, const char *level, struct error *err)
{
    double value;
    if (!state_parse_word(STATE_LEVEL, level, &value, err))
        return error_at(err, "--locked");
    json_t *states = json_pack("[{s:i, s:s, s:b}]", "start", 0, "level",
                               state_word(STATE_LEVEL, value), "locked", true);
    return json_object_set_new(file, "states", states) == 0 || error_memory(err);
}

static bool fill_run_file(const struct arguments *arguments, json_t *file, struct error *err)
{
    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (!add_series(json_object_get(file, "series"), arguments->operands[i],
                        arguments_value(arguments, "unit"), err))
            return false;
    }
    const char *level = arguments_value(arguments, "locked");
    return !level || add_lock(file, level, err);
}

/* "2,7ms" is two readings, and someone who meant 2.7 must see that. */
static void echo_series(struct printer *notes, const json_t *series)
{
    const json_t *durations = json_object_get(series, "durations");
    struct buffer list = {0};
    for (size_t i = 0; i < json_array_size(durations); i++)
        prose_join(&list, duration_text(json_number_value(json_array_get(durations, i))).text);
    print_paragraph(notes, STYLE_DIM, "", "%s: %s", reply_text(series, "name"), buffer_text(&list));
    buffer_free(&list);
}

static bool store(struct invocation *call, const json_t *file, const struct run_settings *settings,
                  struct error *err)
{
    struct source source = {.name = "the figures", .title = "typed figures"};
    if (!scratch_file(&source.fd, err))
        return false;
    struct upload upload = {call->api, &source, settings, system_random_id(), call->notes};
    bool ok = ((json_dumpfd(file, source.fd, 0) == 0 && lseek(source.fd, 0, SEEK_SET) == 0) ||
               error_set(err, "cannot write a temporary file: %s", strerror(errno))) &&
              upload_run(&upload, err);
    source_close(&source);

    const json_t *list = json_object_get(file, "series");
    for (size_t i = 0; ok && !call->json && i < json_array_size(list); i++)
        echo_series(call->notes, json_array_get(list, i));
    return ok && upload_announce(call, source.name, wire_id_text(upload.run).text, err);
}

static bool run_add(struct invocation *call, struct error *err)
{
    struct run_settings settings = {0};
    json_t *file = json_pack("{s:s, s:[]}", "unit", "ns", "series");
    bool ok = fill_run_file(call->arguments, file, err) &&
              run_settings_gather(&settings, call->arguments, err) &&
              (!arguments_switch(call->arguments, "capture") ||
               run_settings_add(&settings, "timing", "capture", err)) &&
              invocation_connect(call, err) && store(call, file, &settings, err);
    json_decref(file);
    run_settings_free(&settings);
    return ok;
}

static const struct flag FLAGS[] = {
    {"capture", NULL, "the figures come from a replaying debugger, such as Xcode's", 0},
    {"locked", "LEVEL", "the GPU was held at minimum, medium or maximum", 0},
    {"unit", "UNIT", "ns, us, ms or s, for figures that have none", 0},
    {0},
};

const struct command COMMAND_ADD = {
    .name = "add",
    .operands = "NAME=TIMES...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "store figures read off Xcode or another profiler",
    .about = "Makes a run from figures that you type, and prints its id. Give each pass its "
             "readings with commas between them, and a unit after the last or after each.\n"
             "Single readings scatter even at a locked level, so take five or more.",
    .examples = "samegear add --capture --locked medium lighting=2.7,2.5,3.0ms blur=410,395,402us",
    .flags = FLAGS,
    .groups = FLAGS_FIELDS | FLAGS_ORIGIN | FLAGS_GIT,
    .fields_heading = "Describing the run (or set SAMEGEAR_PROJECT and so on)",
    .run = run_add,
};
