#include "clients/importer/trace/clean_name.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>
#include <zlib.h>

#include "common/model.h"
#include "common/utf8.h"

#define DIGITS "0123456789"

enum {
    MIN_ADDRESS_DIGITS = 6,
    MAX_CLEAN_BYTES = MODEL_MAX_NAME_BYTES,
    HASH_BYTES = 16,
};

/* How many bytes at the start of `text` are in the set, or are not. */
static size_t span_while(struct view text, const char *set, bool inside)
{
    size_t size = 0;
    while (size < text.size && (text.bytes[size] && strchr(set, text.bytes[size])) == inside)
        size++;
    return size;
}

static size_t take_url_tail(struct view tail, struct buffer *out)
{
    size_t size = span_while(tail, " \t\n\"<>", false);
    struct view url = {tail.bytes, size};
    url.size = span_while(url, "?#;", false);
    for (size_t i = span_while(url, "/", false); i-- > 0;) {
        if (url.bytes[i] == '@') {
            url = view_after(url, i + 1);
            break;
        }
    }
    buffer_append(out, url.bytes, url.size);
    return size;
}

static bool is_data_url(struct view text)
{
    return view_starts(text, "data:text/") || view_starts(text, "data:image/") ||
           view_starts(text, "data:application/");
}

/* Whether a path such as "/api/items?key=1" starts here. */
static bool is_bare_path(const char *first, struct view text)
{
    if (text.bytes[0] != '/' || (text.bytes != first && text.bytes[-1] != ' '))
        return false;
    text.size = span_while(text, " ", false);
    return view_contains(view_after(text, span_while(text, "?", false)), "=");
}

/* The size of a user's folder, such as "/home/me", that starts here, or 0. */
static size_t home_size(const char *first, struct view text)
{
    static const char *const HOMES[] = {"/home/", "/Users/", "C:\\Users\\", "C:/Users/",
                                        "/C:/Users/"};
    if (text.bytes != first && !strchr(" /(['\"", text.bytes[-1]))
        return 0;
    for (size_t i = 0; i < COUNT_OF(HOMES); i++) {
        if (!view_starts(text, HOMES[i]))
            continue;
        size_t size = strlen(HOMES[i]);
        size += span_while(view_after(text, size), "/\\", false);
        return size < text.size ? size : 0;
    }
    return 0;
}

static void append_without_homes(struct view text, struct buffer *out)
{
    for (const char *first = text.bytes; text.size > 0;) {
        size_t size = home_size(first, text);
        buffer_append(out, size ? "~" : text.bytes, 1);
        text = view_after(text, size ? size : 1);
    }
}

static void append_without_secrets(struct view text, struct buffer *out)
{
    for (const char *first = text.bytes; text.size > 0;) {
        size_t size = view_starts(text, "://") ? 3 : 1;
        if (is_data_url(text)) {
            buffer_print(out, "data:");
            return;
        }
        bool opens_url = size == 3 || is_bare_path(first, text);
        buffer_append(out, text.bytes, size);
        text = view_after(text, size);
        if (opens_url)
            text = view_after(text, take_url_tail(text, out));
    }
}

void clean_urls(struct view text, struct buffer *out)
{
    struct buffer bare = {0};
    append_without_secrets(text, &bare);
    append_without_homes(view_of_buffer(&bare), out);
    out->failed = out->failed || bare.failed;
    buffer_free(&bare);
}

static struct view without_dawn_prefix(struct view name)
{
    static const char *const TYPES[] = {
        "Buffer_",
        "Texture_",
        "TextureView_",
        "Sampler_",
        "ShaderModule_",
        "ComputePipeline_",
        "RenderPipeline_",
        "ComputePassEncoder_",
        "RenderPassEncoder_",
        "CommandEncoder_",
        "CommandBuffer_",
        "QuerySet_TimestampCounterSampleBuffer_",
        "QuerySet_VisibilityBuffer_",
    };
    if (!view_starts(name, "Dawn_"))
        return name;
    struct view rest = view_after(name, strlen("Dawn_"));
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (view_starts(rest, TYPES[i]) && rest.size > strlen(TYPES[i]))
            return view_after(rest, strlen(TYPES[i]));
    }
    return rest;
}

/* Only where the number surely counts: "step 2" may well be the second of several passes. */
static struct view without_step_number(struct view name)
{
    struct view word = {name.bytes, span_while(name, " #" DIGITS, false)};
    struct view rest = view_after(name, word.size);
    bool counted = span_while(rest, " #" DIGITS, true) == rest.size;
    return counted && view_among(word, "ProfilerStep|frame") ? word : name;
}

/* The size of the address or the process id that `text` opens with, or 0. */
static size_t volatile_size(struct view text, struct view id)
{
    size_t size = 0;
    if (id.size > 0) {
        size = view_starts(text, id.bytes) ? id.size : 0;
    } else if (view_starts(text, "0x")) {
        size_t digits = span_while(view_after(text, 2), DIGITS "abcdefABCDEF", true);
        size = digits >= MIN_ADDRESS_DIGITS ? 2 + digits : 0;
    } else if (text.size > 3 && strncasecmp(text.bytes, "pid", 3) == 0) {
        size_t before = 3 + span_while(view_after(text, 3), " :=", true);
        size_t digits = span_while(view_after(text, before), DIGITS, true);
        size = digits ? before + digits : 0;
    }
    return size < text.size && isalnum((unsigned char)text.bytes[size]) ? 0 : size;
}

/* Also drops what only led up to the part that went: brackets around it, " at ", a separator. */
static void close_gap(struct buffer *out, size_t first, struct view *rest)
{
    struct view kept = view_after(view_of_buffer(out), first);
    if (kept.size && rest->size && strchr("([<", kept.bytes[kept.size - 1]) &&
        strchr(")]>", rest->bytes[0])) {
        kept.size--;
        *rest = view_after(*rest, 1);
    }
    if (kept.size >= 4 && view_is(view_after(kept, kept.size - 4), " at "))
        kept.size -= 4;
    while (kept.size && strchr(" _-@:=/#", kept.bytes[kept.size - 1]))
        kept.size--;
    if (kept.size == 0)
        *rest = view_trim(*rest);
    out->size = first + kept.size;
    if (out->bytes)
        buffer_grew(out, 0);
}

static void append_without(struct view text, struct view id, struct buffer *out)
{
    size_t first = out->size;
    for (bool in_word = false; text.size > 0;) {
        size_t size = in_word ? 0 : volatile_size(text, id);
        in_word = size == 0 && isalnum((unsigned char)text.bytes[0]);
        if (size == 0)
            buffer_append(out, text.bytes, 1);
        text = view_after(text, size ? size : 1);
        if (size > 0)
            close_gap(out, first, &text);
    }
}

void clean_name_without_id(struct view name, int64_t id, struct buffer *out)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, id);
    if (id < 100)
        buffer_append(out, name.bytes, name.size);
    else
        append_without(name, view_of(digits), out);
}

static void append_shortened(struct view name, struct buffer *out)
{
    char head[MAX_CLEAN_BYTES];
    bool fits = name.size <= sizeof head;
    size_t room = fits ? sizeof head : sizeof head - HASH_BYTES;
    buffer_append(out, head, utf8_repair(name.bytes, name.size, head, room));
    if (!fits)
        buffer_print(out, "… %08lx", crc32(0, (const Bytef *)name.bytes, (uInt)name.size));
}

void clean_name(struct view name, struct buffer *out)
{
    struct buffer one = {0}, other = {0};
    view_append_utf8(name, &one);
    clean_urls(without_step_number(without_dawn_prefix(view_trim(view_of_buffer(&one)))), &other);
    buffer_clear(&one);
    append_without(view_of_buffer(&other), view_of(""), &one);
    struct view clean = view_trim(view_of_buffer(&one));
    append_shortened(clean.size ? clean : view_of("(unnamed)"), out);
    out->failed = out->failed || one.failed || other.failed;
    buffer_free(&one);
    buffer_free(&other);
}
