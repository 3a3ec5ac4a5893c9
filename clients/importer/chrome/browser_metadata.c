#include <time.h>

#include "clients/importer/chrome/browser.h"
#include "clients/importer/core/decimal.h"
#include "common/units.h"

/* Up to the first of `stops` that lies outside brackets. */
static struct view until_outside(struct view text, const char *stops)
{
    size_t size = 0;
    for (int depth = 0; size < text.size; size++) {
        char byte = text.bytes[size];
        if (depth == 0 && strchr(stops, byte))
            break;
        depth += (byte == '(') - (byte == ')');
    }
    return (struct view){text.bytes, size};
}

static struct view after(struct view text, const char *word)
{
    const char *found = memmem(text.bytes, text.size, word, strlen(word));
    return view_after(text, found ? (size_t)(found - text.bytes) + strlen(word) : text.size);
}

static struct view before(struct view text, const char *word)
{
    const char *found = memmem(text.bytes, text.size, word, strlen(word));
    return (struct view){text.bytes, found ? (size_t)(found - text.bytes) : text.size};
}

/* From "ANGLE (vendor, renderer, driver)", where each back end wraps the name in its own way. */
static struct view gpu_name(struct view renderer)
{
    if (view_starts(renderer, "ANGLE (")) {
        struct view parts = until_outside(after(renderer, "("), ")");
        size_t vendor = until_outside(parts, ",").size;
        renderer = vendor < parts.size ? view_after(parts, vendor + 1) : parts;
        renderer = view_trim(until_outside(renderer, ","));
    }
    if (view_starts(renderer, "ANGLE Metal Renderer: "))
        renderer = after(renderer, ": ");
    if (view_starts(renderer, "Vulkan ") && view_contains(renderer, "("))
        renderer = until_outside(after(renderer, "("), ")");
    if (view_starts(renderer, "NVIDIA NVIDIA "))
        renderer = after(renderer, " ");
    static const char *const TAILS[] = {" (0x", " Direct3D", "/PCIe", " OpenGL Engine",
                                        " (radeonsi"};
    for (size_t i = 0; i < COUNT_OF(TAILS); i++)
        renderer = before(renderer, TAILS[i]);
    return view_trim(renderer);
}

static bool set_field(struct trace *trace, const char *key, const char *prefix, struct view value,
                      struct error *err)
{
    enum {
        MAX_BYTES = 256
    };
    struct buffer text = {0};
    buffer_print(&text, "%s%.*s", prefix, value.size < MAX_BYTES ? (int)value.size : MAX_BYTES,
                 value.bytes);
    bool ok =
        value.size == 0 || builder_field(trace->import->builder, key, buffer_text(&text), err);
    buffer_free(&text);
    return ok;
}

static bool read_user_agent(struct trace *trace, struct view agent, struct error *err)
{
    static const struct {
        const char *token, *name;
    } SYSTEMS[] = {
        {"Android", "Android"}, {"CrOS", "ChromeOS"}, {"Windows", "Windows"},
        {"Mac OS", "macOS"},    {"Linux", "Linux"},
    };
    for (size_t i = 0; i < COUNT_OF(SYSTEMS) && !trace->os_name; i++) {
        if (view_contains(agent, SYSTEMS[i].token) &&
            !trace_text(trace, view_of(SYSTEMS[i].name), &trace->os_name, err))
            return false;
    }
    return set_field(trace, "browser", "Chrome ", before(after(agent, "Chrome/"), " "), err);
}

/* Chrome does not pad its numbers: "2026-3-1 9:5:0". */
static void read_start_time(struct trace *trace, struct view value)
{
    struct buffer text = {0};
    struct error ignored;
    int64_t unix_ns;
    buffer_append(&text, value.bytes, value.size);
    struct tm parts = {0};
    char padded[32];
    const char *time = buffer_text(&text), *rest = strptime(time, "%Y-%m-%d %H:%M:%S", &parts);
    if (rest && !*rest && strftime(padded, sizeof padded, "%Y-%m-%d %H:%M:%S", &parts) > 0)
        time = padded;
    if (timestamp_parse(time, &unix_ns, &ignored))
        builder_clock(trace->import->builder, unix_ns);
    buffer_free(&text);
}

bool browser_metadata(struct trace *trace, struct view key, struct view value, struct error *err)
{
    struct decimal factor;
    if (view_is(key, "gpu-gl-renderer"))
        return set_field(trace, "gpu", "", gpu_name(value), err);
    if (view_among(key, "gpu-driver-version|gpu-driver"))
        return set_field(trace, "driver", "", value, err);
    if (view_is(key, "user-agent"))
        return read_user_agent(trace, value, err);
    if (view_among(key, "os-name|os-version"))
        return trace_text(trace, value,
                          view_is(key, "os-name") ? &trace->os_name : &trace->os_version, err);
    if (view_is(key, "cpuThrottling") && decimal_parse(value, &factor) && decimal_real(factor) > 1)
        return set_field(trace, "condition.cpu_throttling", "", value, err);
    if (view_among(key, "trace-capture-datetime|startTime"))
        read_start_time(trace, value);
    return true;
}
