#include "clients/cli/browser/page_command.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/cli/api.h"
#include "clients/cli/browser/locate.h"
#include "clients/cli/browser/record_page.h"
#include "clients/cli/browser/take.h"
#include "clients/cli/credential.h"
#include "clients/cli/interrupt.h"
#include "clients/cli/launch/destination.h"
#include "clients/cli/launch/sampling.h"
#include "clients/cli/scratch.h"
#include "clients/cli/upload.h"
#include "clients/importer/trace/clean_name.h"
#include "common/system.h"
#include "common/units.h"

#define DEFAULT_WARMUP_NS (2 * NS_PER_S)
#define DEFAULT_PATIENCE_NS (30 * NS_PER_S)

/* What a page_recording borrows. */
struct holdings {
    struct buffer program, url, title, overlay;
    const char **flags;
    size_t flag_count;
};

static void append_escaped(struct buffer *url, const char *text, const char *reserved)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at > '~' || strchr(reserved, *at))
            buffer_print(url, "%%%02X", *at);
        else
            buffer_append(url, at, 1);
    }
}

/* A query may follow a file's name, as in "scene.html?size=64". */
static bool append_file(struct buffer *url, const char *page)
{
    char name[PATH_MAX], path[PATH_MAX];
    size_t size = source_exists(page) ? strlen(page) : strcspn(page, "?#");
    snprintf(name, sizeof name, "%.*s", (int)size, page);
    if (!realpath(name, path))
        return false;
    buffer_print(url, "file://");
    append_escaped(url, path, "%?# \\");
    append_escaped(url, page + size, "");
    return true;
}

static bool has_port(const char *page)
{
    const char *colon = page + strcspn(page, ":/");
    return *page == '[' || (colon > page && colon[0] == ':' && isdigit((unsigned char)colon[1]));
}

static bool read_address(const char *page, struct holdings *held, struct error *err)
{
    bool has_scheme = strncmp(page + strcspn(page, ":/?#"), "://", 3) == 0;
    if (has_scheme || has_port(page)) {
        buffer_print(&held->url, "%s", has_scheme ? "" : "http://");
        append_escaped(&held->url, page, "");
    } else if (!append_file(&held->url, page)) {
        return error_input(err,
                           "--page is \"%.300s\", which is neither a file nor an address such as "
                           "http://127.0.0.1:5173/",
                           page);
    }
    clean_urls(view_of_buffer(&held->url), &held->title);
    return (!held->url.failed && !held->title.failed) || error_memory(err);
}

static bool gather_flags(const struct arguments *arguments, struct holdings *held,
                         struct error *err)
{
    for (size_t i = 0; i < arguments->flag_count; i++) {
        const struct given_flag *flag = &arguments->flags[i];
        if (strcmp(flag->key, "chrome_flag") != 0)
            continue;
        if (flag->value[0] != '-')
            return error_input(err,
                               "--chrome-flag is \"%.80s\"; write it like "
                               "--chrome-flag=--disable-gpu-vsync",
                               flag->value);
        const char **slot = ARRAY_PUSH(held->flags, held->flag_count);
        if (!slot)
            return error_memory(err);
        *slot = flag->value;
    }
    return true;
}

static bool prepare(struct invocation *call, struct holdings *held, struct page_recording *out,
                    struct error *err)
{
    const struct arguments *arguments = call->arguments;
    const char *chrome = arguments_value(arguments, "chrome");
    if (!read_address(arguments_value(arguments, "page"), held, err) ||
        !arguments_seconds(arguments, "warmup", &out->warmup_ns, err) ||
        !arguments_seconds(arguments, "timeout", &out->patience_ns, err) ||
        !gather_flags(arguments, held, err) ||
        !locate_browser(chrome ? chrome : getenv("SAMEGEAR_CHROME"), &held->program, err) ||
        !invocation_connect(call, err) ||
        !api_get_file(call->api, "/overlay.js", &held->overlay, err))
        return false;
    credential_withhold();
    out->chrome = (struct chrome_options){
        held->program.bytes, arguments_switch(arguments, "headless"),
        arguments_switch(arguments, "software"), held->flags, held->flag_count};
    out->url = held->url.bytes;
    out->title = buffer_text(&held->title);
    out->overlay = buffer_text(&held->overlay);
    out->trace = arguments_switch(arguments, "trace");
    return true;
}

/* The readings go to a file of their own, whose batches then join the page's as a second writer. */
static bool record_with_states(const struct page_recording *recording,
                               struct sampling_choice choice, int fd, struct error *err)
{
    struct buffer folder = {0}, path = {0};
    struct destination states = {0};
    struct sampling *sampling = NULL;
    choice.machine_only = recording->chrome.software;
    bool ok = scratch_folder(&folder, err);
    buffer_print(&path, "%s/states.gear", buffer_text(&folder));
    ok = ok && destination_open_file(buffer_text(&path), &states, err) &&
         sampling_open(&(struct sampling_options){.choice = choice,
                                                  .endpoint = states.endpoint.bytes,
                                                  .run = TAKE_RUN},
                       &sampling, err) &&
         record_page(recording, fd, err);
    sampling_close(sampling);
    ok = ok && scratch_file_append(fd, buffer_text(&path), err);
    destination_close(&states);
    buffer_free(&path);
    scratch_folder_remove(&folder);
    return ok;
}

/* Recording again costs the user minutes, so a daemon that went away must not lose it. */
static bool rescue(int fd, struct error *err)
{
    struct buffer path = {0};
    struct error failure = *err, ignored;
    if (!interrupt_came() && scratch_file_keep(fd, ".gear", &path, &ignored))
        error_format(err, failure.kind,
                     "%.600s. The recording is kept: store it with `samegear import %.300s`",
                     failure.message, path.bytes);
    buffer_free(&path);
    return false;
}

static bool store(struct invocation *call, const struct run_settings *settings,
                  const struct source *source, struct error *err)
{
    struct upload upload = {call->api, source, settings, system_random_id(), call->notes};
    lseek(source->fd, 0, SEEK_SET);
    return (upload_run(&upload, err) || rescue(source->fd, err)) &&
           upload_announce(call, source->name, wire_id_text(upload.run).text, err);
}

bool page_command_run(struct invocation *call, const struct run_settings *settings,
                      int64_t length_ns, struct error *err)
{
    struct holdings held = {0};
    struct page_recording recording = {
        .patience_ns = DEFAULT_PATIENCE_NS,
        .warmup_ns = DEFAULT_WARMUP_NS,
        .length_ns = length_ns,
        .notes = call->notes,
    };
    struct source source = {.fd = -1};
    struct sampling_choice choice;
    bool ok = sampling_choose(call->arguments, settings, &choice, err) &&
              prepare(call, &held, &recording, err) && scratch_file(&source.fd, err) &&
              record_with_states(&recording, choice, source.fd, err);
    source.name = recording.title;
    ok = ok && store(call, settings, &source, err);
    if (source.fd >= 0)
        close(source.fd);
    buffer_free(&held.program);
    buffer_free(&held.url);
    buffer_free(&held.title);
    buffer_free(&held.overlay);
    free((void *)held.flags);
    return ok;
}
