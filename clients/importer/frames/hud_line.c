#include "clients/importer/frames/hud_line.h"

#include <ctype.h>

#include "clients/importer/core/decimal.h"

#define MARK "metal-HUD: "

const char *hud_line_find(struct view text)
{
    for (const char *at; (at = memmem(text.bytes, text.size, MARK, strlen(MARK)));) {
        text = view_after(text, (size_t)(at - text.bytes) + strlen(MARK));
        if (text.size > 0 && isdigit((unsigned char)text.bytes[0]))
            return at;
    }
    return NULL;
}

static struct view take_word(struct view *text)
{
    *text = view_trim(*text);
    struct view word = {text->bytes, 0};
    while (word.size < text->size && !isspace((unsigned char)word.bytes[word.size]))
        word.size++;
    *text = view_after(*text, word.size);
    return word;
}

/* `log show` prints columns: thread, type, activity, process id, time to live, "name:". */
static void read_columns(struct view prefix, struct hud_line *out)
{
    for (int i = 0; i < 4; i++)
        out->id = take_word(&prefix);
    take_word(&prefix);
    const char *colon = memchr(prefix.bytes, ':', prefix.size);
    out->name = view_trim((struct view){prefix.bytes, colon ? (size_t)(colon - prefix.bytes) : 0});
}

/* "name[id:thread]" on stderr, after "Df" in the compact style; "host name[id]" as from syslog. */
static void read_brackets(struct view prefix, struct hud_line *out)
{
    for (size_t open = 0; open < prefix.size; open++) {
        size_t end = open + 1;
        while (prefix.bytes[open] == '[' && end < prefix.size &&
               isdigit((unsigned char)prefix.bytes[end]))
            end++;
        if (end == open + 1 || end == prefix.size || !strchr(":]", prefix.bytes[end]))
            continue;
        struct view name = {prefix.bytes, open}, rest = name;
        bool led = view_among(take_word(&rest), "Df|Db|I") || prefix.bytes[end] == ']';
        out->name = view_trim(led && rest.size ? rest : name);
        out->id = (struct view){prefix.bytes + open + 1, end - open - 1};
        return;
    }
}

/* Another thread's unfinished output may stand before the time. */
static void read_prefix(struct view prefix, struct hud_line *out)
{
    for (struct view rest = prefix; rest.size > 0; rest = view_after(rest, 1)) {
        size_t size = wall_time_read(rest, &out->time);
        if (size > 0) {
            prefix = view_trim(view_after(rest, size));
            break;
        }
    }
    if (view_starts(prefix, "0x"))
        read_columns(prefix, out);
    else
        read_brackets(prefix, out);
    if (!out->time.unix_ns) /* then nothing marks where the name starts */
        out->name.size = memchr(out->name.bytes, ':', out->name.size) ? 0 : out->name.size;
}

static bool take_number(struct view *text, struct decimal *out)
{
    size_t size = view_starts(*text, ",") ? decimal_read(view_after(*text, 1), out) : 0;
    *text = view_after(*text, size ? size + 1 : 0);
    return size > 0;
}

bool hud_line_read(struct view line, const char *mark, struct hud_line *out)
{
    size_t before = (size_t)(mark - line.bytes);
    struct view rest = view_trim(view_after(line, before + strlen(MARK)));
    struct decimal counter = {0}, memory;
    *out = (struct hud_line){.name = view_of(""), .id = view_of("")};
    read_prefix((struct view){line.bytes, before}, out);
    out->pairs = view_after(rest, decimal_read(rest, &counter));
    bool ok = decimal_whole(counter, &out->counter);
    for (int i = 0; i < 2; i++)
        ok = ok && take_number(&out->pairs, &memory);
    return ok;
}

static bool take_duration(struct view *text, int64_t *out)
{
    struct decimal value;
    if (!take_number(text, &value))
        return false;
    if (!decimal_scale(value, UNIT_MS, out) || *out <= 0 || *out > MODEL_MAX_VALUE)
        *out = DURATION_LOST;
    return true;
}

bool hud_line_pair(struct view *pairs, int64_t *interval_ns, int64_t *gpu_ns)
{
    struct view rest = *pairs;
    if (!take_duration(&rest, interval_ns) || !take_duration(&rest, gpu_ns))
        return false;
    *pairs = rest;
    return true;
}
