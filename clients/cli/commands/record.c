#include "clients/cli/browser/page_command.h"
#include "clients/cli/flags.h"
#include "clients/cli/launch/program_command.h"

static const char *const PAGE_FLAGS[] = {"warmup",   "timeout", "trace",       "headless",
                                         "software", "chrome",  "chrome_flag", NULL};
static const char *const PROGRAM_FLAGS[] = {"swap", "no_probes", "hook", "id_file", NULL};

static bool refuse_flags(const struct arguments *arguments, const char *const *keys,
                         const char *subject, struct error *err)
{
    for (; *keys; keys++) {
        if (arguments_value(arguments, *keys))
            return error_input(err, "%s is only for recording %s; leave it out",
                               flag_spelling(*keys).text, subject);
    }
    return true;
}

static bool read_length(const struct arguments *arguments, int64_t *length_ns, struct error *err)
{
    *length_ns = 0;
    return arguments_seconds(arguments, "seconds", length_ns, err) &&
           (*length_ns > 0 || !arguments_value(arguments, "seconds") ||
            error_input(err, "--seconds is 0; leave it out to record until Ctrl-C"));
}

static bool record_subject(struct invocation *call, const struct run_settings *settings,
                           int64_t length_ns, struct error *err)
{
    const struct arguments *arguments = call->arguments;
    bool has_page = arguments_value(arguments, "page") != NULL;
    if (has_page && arguments->operand_count > 0)
        return error_input(err, "give either --page or a program, not both");
    if (has_page)
        return refuse_flags(arguments, PROGRAM_FLAGS, "a program", err) &&
               page_command_run(call, settings, length_ns, err);
    if (arguments->operand_count > 0)
        return refuse_flags(arguments, PAGE_FLAGS, "a --page", err) &&
               program_command_run(call, settings, length_ns, err);
    return error_input(err, "say what to record, as in `samegear record --page URL` or `samegear "
                            "record -- ./MyApp`");
}

static bool run_record(struct invocation *call, struct error *err)
{
    struct run_settings settings = {0};
    int64_t length_ns;
    bool ok = run_settings_gather(&settings, call->arguments, err) &&
              read_length(call->arguments, &length_ns, err) &&
              record_subject(call, &settings, length_ns, err);
    run_settings_free(&settings);
    return ok;
}

static const struct flag FLAGS[] = {
    {"seconds", "N", "how long to record; else until Ctrl-C, or the program or window ends", 0},
    {"locked", "LEVEL", "you hold the GPU at minimum, medium or maximum", 0},
    {"sampler", "ID", "the GPU whose state is read, or none; `samegear doctor` lists them", 0},
    {"swap", "FILE", "program: try each save of this shader file against the original", 0},
    {"no_probes", NULL, "program: run no probe shaders", 0},
    {"hook", "LIBRARY", "program: a hook to inject in place of our own, or none", 0},
    {"id_file", "FILE", "program: write the run's id here, and leave stdout to the program", 0},
    {"page", "URL", "the WebGPU page to record; an address or a file", 0},
    {"warmup", "SECONDS", "page: what to leave out after it first draws; default 2", 0},
    {"timeout", "SECONDS", "page: how long it may take to draw; default 30", 0},
    {"trace", NULL, "page: add the browser's trace: JavaScript, the GPU process and Dawn", 0},
    {"headless", NULL, "page: show no window", 0},
    {"software", NULL, "page: draw on the CPU with SwiftShader", 0},
    {"chrome", "PROGRAM", "page: the browser; else SAMEGEAR_CHROME, or Chrome or Chromium", 0},
    {"chrome_flag", "FLAG", "page: one more flag for the browser; may be repeated", 0},
    {0},
};

const struct command COMMAND_RECORD = {
    .name = "record",
    .operands = "-- PROGRAM... | --page URL",
    .most_operands = SIZE_MAX,
    .summary = "record a Metal or Vulkan program, or a WebGPU page, as a run",
    .about = "Runs the program with a hook inside it, for Metal on macOS and for Vulkan on Linux, "
             "or opens the page in a Chrome of its own. Neither needs a change. It times every "
             "pass, reads the GPU's state, and prints the "
             "run's id last.\n"
             "A program may also report through libsamegear. Its input, output, signals and exit "
             "status pass through.",
    .examples = "samegear record --variant baseline -- ./MyApp --scene sponza\n"
                "samegear record --swap Lighting.metal -- ./MyApp\n"
                "samegear record --swap lighting.spv -- ./my-vulkan-app\n"
                "samegear record --page http://127.0.0.1:5173/ --seconds 10 --variant baseline\n"
                "samegear record --page scene.html --seconds 5 --trace --headless --software",
    .flags = FLAGS,
    .groups = FLAGS_FIELDS | FLAGS_GIT,
    .fields_heading = "Describing the run (or set SAMEGEAR_PROJECT and so on)",
    .run = run_record,
};
