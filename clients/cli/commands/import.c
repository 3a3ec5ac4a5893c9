#include "clients/cli/api.h"
#include "clients/cli/instruments.h"
#include "clients/cli/upload.h"
#include "common/system.h"

/* `into` is the run that gets the file's readings, or empty. Several paths are tables of one trace.
 */
static bool import_file(struct invocation *call, const char *const *paths, size_t count,
                        const struct run_settings *settings, const char *into, struct error *err)
{
    struct source source = {.name = count > 1 ? "the joined tables" : NULL, .title = paths[0]};
    if (count > 1 ? !instruments_join(paths, count, &source.fd, err)
                  : !source_open(paths[0], &source, err))
        return false;
    struct upload upload = {call->api, &source, settings, system_random_id(), call->notes};
    bool ok = upload_run(&upload, err) &&
              upload_announce(call, source.name, *into ? into : wire_id_text(upload.run).text, err);
    source_close(&source);
    return ok;
}

static bool find_target(struct invocation *call, struct run_settings *settings, struct run_id *into,
                        struct error *err)
{
    const char *start = arguments_value(call->arguments, "into");
    return !start || (api_find_run(call->api, start, into, err) &&
                      run_settings_add(settings, "into", into->text, err));
}

/* It stops at the first failure, so that the ids on stdout always match the arguments. */
static bool run_import(struct invocation *call, struct error *err)
{
    const char *const *paths = call->arguments->operands;
    size_t count = call->arguments->operand_count;
    struct run_settings settings = {0};
    struct run_id into = {""};
    bool ok = run_settings_gather(&settings, call->arguments, err) &&
              sources_check(paths, count, err) && invocation_connect(call, err) &&
              find_target(call, &settings, &into, err);
    size_t step = ok && instruments_are_tables(paths, count) ? count : 1;
    for (size_t i = 0; ok && i < count; i += step) {
        ok = import_file(call, paths + i, step, &settings, into.text, err);
        if (!ok && count > step)
            error_prepend(err, "stopped at file %zu of %zu", i + 1, count);
    }
    run_settings_free(&settings);
    return ok;
}

static const struct flag FLAGS[] = {
    {"into", "RUN", "add the files' state readings to this run, and make no new one", 0},
    {0},
};

const struct command COMMAND_IMPORT = {
    .name = "import",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "store each file as a run",
    .about = "Stores each file as a run, whole or not at all, and prints its id. The format is "
             "recognised by content, gzipped or not. The file - is stdin.",
    .examples = "samegear import --benchmark sponza --variant baseline passes.csv\n"
                "./bench --csv | samegear import --unit us -\n"
                "samegear import --into 3fa85f64 clocks.csv",
    .flags = FLAGS,
    .groups = FLAGS_IMPORTER | FLAGS_FIELDS | FLAGS_ORIGIN | FLAGS_GIT,
    .fields_heading = "Describing the run (or set SAMEGEAR_PROJECT and so on)",
    .run = run_import,
};
