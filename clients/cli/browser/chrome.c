#include "clients/cli/browser/chrome.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/cli/browser/chrome_os.h"
#include "clients/cli/scratch.h"
#include "common/system.h"
#include "common/units.h"

enum {
    LOG_BYTES = 4096,
    LOG_POLL_MS = 50,
    LAST_WORDS_MS = 500,
    EXIT_PATIENCE_MS = 5000,
};

static const char *const FLAGS[] = {
    "--remote-debugging-pipe",
    "--no-startup-window", /* so it outlives its last window, and can still hand over a trace */
    "--enable-webgpu-developer-features", /* exact timestamps, and the GPU's name */
    "--enable-gpu",                       /* also when headless */

    /* A covered window must run as fast as one in front. */
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",

    /* A new profile would otherwise download, install and ask things while we measure. */
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-search-engine-choice-screen",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-field-trial-config",
    "--password-store=basic",
    "--use-mock-keychain",

    /* A new window would load pages for its own address bar, beside the page that we time. */
    ("--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
     "PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess"),
    NULL,
};

struct words {
    const char **items;
    size_t count;
    bool failed;
};

static void add(struct words *words, const char *word)
{
    const char **slot = ARRAY_PUSH(words->items, words->count);
    if (slot)
        *slot = word;
    words->failed = words->failed || !slot;
}

static void add_list(struct words *words, const char *const *list)
{
    while (*list)
        add(words, *list++);
}

static void add_flags(struct words *words, const struct chrome_options *options)
{
    add_list(words, FLAGS);
    add_list(words, options->software ? chrome_os_software_flags() : chrome_os_gpu_flags());
    if (options->headless)
        add(words, "--headless");
    if (geteuid() == 0) /* Chrome refuses to sandbox as root */
        add(words, "--no-sandbox");
    for (size_t i = 0; i < options->flag_count; i++)
        add(words, options->flags[i]);
}

static bool start(struct chrome *chrome, const struct words *argv, struct error *err)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (nothing < 0)
        return error_set(err, "cannot open /dev/null: %s", strerror(errno));
    const struct child_options options = {
        .argv = argv->items,
        .streams = {nothing, nothing, CHILD_PIPE},
        .side_pipes = true,
        .own_group = true,
    };
    bool ok = child_start(&options, &chrome->child, err);
    close(nothing);
    return ok;
}

bool chrome_open(const struct chrome_options *options, struct chrome *chrome, struct error *err)
{
    if (!scratch_folder(&chrome->folder, err))
        return false;
    /* Chrome keeps a socket and crash reports outside its profile. */
    struct buffer temporary = {0}, crashes = {0}, profile = {0};
    buffer_print(&temporary, "TMPDIR=%s", chrome->folder.bytes);
    buffer_print(&crashes, "BREAKPAD_DUMP_LOCATION=%s/crashes", chrome->folder.bytes);
    buffer_print(&profile, "--user-data-dir=%s/profile", chrome->folder.bytes);
    struct words argv = {0};
    /* The overlay times the page. Under `ab`, our Vulkan layer would time the browser as well. */
    add_list(&argv,
             (const char *const[]){"/usr/bin/env", "SAMEGEAR_VULKAN_DISABLE=1", temporary.bytes,
                                   crashes.bytes, options->program, profile.bytes, NULL});
    add_flags(&argv, options);
    add(&argv, NULL);
    bool ok = argv.failed || temporary.failed || crashes.failed || profile.failed
                  ? error_memory(err)
                  : start(chrome, &argv, err);
    free((void *)argv.items);
    buffer_free(&temporary);
    buffer_free(&crashes);
    buffer_free(&profile);
    return ok;
}

bool chrome_read_log(struct chrome *chrome)
{
    struct buffer *log = &chrome->log;
    char bytes[LOG_BYTES];
    ssize_t got = read(chrome->child.pipes[STDERR_FILENO], bytes, sizeof bytes);
    if (got <= 0)
        return got < 0 && errno == EINTR;
    if (log->size > LOG_BYTES) {
        memmove(log->bytes, log->bytes + log->size - LOG_BYTES, LOG_BYTES + 1);
        log->size = LOG_BYTES;
    }
    buffer_append(log, bytes, (size_t)got);
    return true;
}

/* All of the browser's processes share that pipe, so it ends when the last of them has. */
static void read_log_to_end(struct chrome *chrome, int patience_ms)
{
    struct pollfd log = {.fd = chrome->child.pipes[STDERR_FILENO], .events = POLLIN};
    int64_t deadline_ns = system_monotonic_ns() + patience_ms * NS_PER_MS;
    while (system_monotonic_ns() < deadline_ns) {
        if (poll(&log, 1, LOG_POLL_MS) > 0 && !chrome_read_log(chrome))
            return;
    }
}

const char *chrome_last_words(struct chrome *chrome)
{
    read_log_to_end(chrome, LAST_WORDS_MS);
    const char *best = "";
    char *rest = NULL;
    for (char *line = chrome->log.size ? strtok_r(chrome->log.bytes, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest)) {
        const char *place_end = line[0] == '[' ? strstr(line, "] ") : NULL;
        best = place_end ? place_end + 2 : line;
        if (strstr(line, ":FATAL:") || strstr(line, "Missing X server"))
            break;
    }
    return best;
}

void chrome_close(struct chrome *chrome)
{
    if (chrome->child.pid > 0) {
        kill(-chrome->child.pid, SIGKILL); /* a clean exit would only save the profile */
        read_log_to_end(chrome, EXIT_PATIENCE_MS);
        child_finish(&chrome->child, 0);
    }
    scratch_folder_remove(&chrome->folder);
    buffer_free(&chrome->log);
    *chrome = (struct chrome){0};
}
