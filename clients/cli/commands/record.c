#include "clients/cli/browser/page_command.h"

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
    if (arguments_value(call->arguments, "page"))
        return page_command_run(call, settings, length_ns, err);
    return error_input(err, "say what to record, as in `samegear record --page URL`");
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
    {"page", "URL", "the WebGPU page to record; an address or a file", 0},
    {"seconds", "N", "how long to record; else until Ctrl-C, or the window closes", 0},
    {"warmup", "SECONDS", "what to leave out after the page first draws; default 2", 0},
    {"timeout", "SECONDS", "how long the page may take to draw; default 30", 0},
    {"trace", NULL, "add the browser's trace: JavaScript, the GPU process and Dawn", 0},
    {"headless", NULL, "show no window", 0},
    {"software", NULL, "draw on the CPU with SwiftShader", 0},
    {"chrome", "PROGRAM", "the browser; else SAMEGEAR_CHROME, or Chrome or Chromium", 0},
    {"chrome_flag", "FLAG", "one more flag for the browser; may be repeated", 0},
    {0},
};

const struct command COMMAND_RECORD = {
    .name = "record",
    .operands = "--page URL",
    .summary = "record a WebGPU page as a run",
    .about = "Opens the page in a Chrome of its own, times every pass, and prints the run's id. "
             "The page needs no change, and the run is stored whole or not at all.",
    .examples = "samegear record --page http://127.0.0.1:5173/ --seconds 10 --variant baseline\n"
                "samegear record --page scene.html --trace\n"
                "samegear record --page scene.html --seconds 5 --headless --software",
    .flags = FLAGS,
    .groups = FLAGS_FIELDS,
    .fields_heading = "Describing the run (or set SAMEGEAR_PROJECT and so on)",
    .run = run_record,
};
