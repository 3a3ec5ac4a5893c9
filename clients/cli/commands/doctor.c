#include "clients/cli/arguments.h"
#include "clients/cli/doctor/checks.h"
#include "clients/cli/interrupt.h"
#include "common/version.h"

static void show(struct invocation *call, const struct checkup *checkup)
{
    if (!call->json) {
        checkup_print(checkup, call->out);
        return;
    }
    json_t *report = json_pack("{s:s, s:b, s:O}", "version", SAMEGEAR_VERSION, "ok",
                               checkup->failure_count == 0, "checks", checkup->checks);
    print_json(call->out, report);
    json_decref(report);
}

static void check_hook(struct checkup *checkup, const char *wanted, struct printer *notes)
{
    struct hook hook = {0};
    struct error err;
    if (!injection_find_hook(wanted, &hook, &err))
        checkup_add(checkup, "hook", CHECK_FAILED, "%s", err.message);
    else if (hook.kind == HOOK_PRELOADED)
        check_metal(checkup, &hook, notes);
    else if (hook.kind != HOOK_NONE)
        check_vulkan(checkup, &hook, notes);
    else
        checkup_add(checkup, "hook", CHECK_ABSENT,
                    "none is injected, so a program must report through libsamegear");
    injection_free(&hook);
}

static bool run_doctor(struct invocation *call, struct error *err)
{
    struct checkup checkup = {.checks = json_array()};
    if (!checkup.checks)
        return error_memory(err);
    check_daemon(&checkup, call);
    check_importer(&checkup);
    check_browser(&checkup);
    check_hook(&checkup, arguments_value(call->arguments, "hook"), call->notes);
    check_samplers(&checkup);
    bool ok = interrupt_check(err);
    if (ok)
        show(call, &checkup);
    call->status = checkup.failure_count ? STATUS_ERROR : STATUS_FINE;
    json_decref(checkup.checks);
    return ok;
}

static const struct flag FLAGS[] = {
    {"hook", "LIBRARY", "a Metal hook to test in place of our own hook or layer, or none", 0},
    {0},
};

const struct command COMMAND_DOCTOR = {
    .name = "doctor",
    .operands = "",
    .summary = "say what works on this machine, and how to mend the rest",
    .about =
        "Tries the daemon, the importer and each state sampler, and looks for a browser. It "
        "records a small program, of Metal on a Mac and of Vulkan on Linux, and checks the times "
        "against the program's own. It stores nothing.\n"
        "The exit status is 2 if a check failed. What this machine merely lacks is no failure.",
    .examples = "samegear doctor\n"
                "samegear doctor --json",
    .flags = FLAGS,
    .run = run_doctor,
};
