#include "clients/importer/core/input.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "clients/importer/core/layer.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum {
    DEFAULT_STEP_BYTES = 256 << 10,
    MAGIC_BYTES = 16,
    MOST_GROWTH = 200, /* in unpacking; gzip's best is about 1,000, and a trace's 10 to 30 */
    /* These are allowed however little they came from. The first is eleven hours of one constant
     * frame time, and yet is soon read as the shortest rows there can be. */
    FREE_MIB = 16,
    FREE_MIB_OF_COLUMNS = 256,
};

/* Windows stack up: the lowest reads the source, and each other runs a layer over the one below. */
struct window {
    struct input input;
    struct buffer memory;
    int64_t offset;     /* of the memory's first byte */
    struct place place; /* of the same */
    bool ended;
    bool holds_columns;
    int64_t inner_bytes; /* what the reader has unpacked from this content */
    struct input_options options;
    struct layer *layer;
    struct window *below;
};

static struct place advance(struct place place, const char *at, const char *end)
{
    for (const char *newline; (newline = memchr(at, '\n', (size_t)(end - at))); at = newline + 1)
        place = (struct place){place.line + 1, 1};
    place.column += end - at;
    return place;
}

static int64_t bytes_so_far(const struct window *window)
{
    return window->offset + (int64_t)window->memory.size;
}

static void drop_consumed(struct window *window)
{
    struct buffer *memory = &window->memory;
    size_t kept = input_size(&window->input), consumed = memory->size - kept;
    if (consumed == 0)
        return;
    window->place = advance(window->place, memory->bytes, window->input.at);
    window->offset += (int64_t)consumed;
    memmove(memory->bytes, window->input.at, kept);
    memory->size = kept;
}

static bool read_source(struct window *window, size_t size, struct error *err)
{
    struct input_options *source = &window->options;
    if (source->memory.bytes) {
        size = size < source->memory.size ? size : source->memory.size;
        buffer_append(&window->memory, source->memory.bytes, size);
        source->memory = view_after(source->memory, size);
        return true;
    }
    char *room = buffer_reserve(&window->memory, size);
    if (!room)
        return error_memory(err);
    ssize_t got;
    do
        got = read(source->fd, room, size);
    while (got < 0 && errno == EINTR);
    if (got < 0)
        return error_set(err, "cannot read the file: %s", strerror(errno));
    buffer_grew(&window->memory, (size_t)got);
    if (source->progress)
        source->progress(source->context, bytes_so_far(window));
    return true;
}

/* What was read ahead from the source has not been unpacked yet, so it excuses nothing. */
static bool check_growth(const struct window *window, const char *remedy, struct error *err)
{
    const struct window *source = window;
    while (source->below)
        source = source->below;
    int64_t bytes = window->inner_bytes + (window->layer ? bytes_so_far(window) : 0);
    int free_mib = window->holds_columns ? FREE_MIB_OF_COLUMNS : FREE_MIB;
    if (bytes >> 20 < free_mib || bytes / MOST_GROWTH <= input_offset(&source->input))
        return true;
    return error_limit(err,
                       "the file unpacks to over %d times its size, which is the limit past "
                       "%d MiB; if it is a real recording, %s",
                       MOST_GROWTH, free_mib, remedy);
}

static bool check_size(const struct window *window, struct error *err)
{
    if (bytes_so_far(window) > INPUT_MAX_BYTES)
        return error_limit(err,
                           "the file holds more than %" PRId64 " GiB, which is the limit; "
                           "record for a shorter time",
                           INPUT_MAX_BYTES >> 30);
    return check_growth(window, "unpack it first", err);
}

void input_expect_columns(struct input *input)
{
    for (struct window *window = (struct window *)input; window; window = window->below)
        window->holds_columns = true;
}

bool input_count_unpacked(struct input *input, size_t size, struct error *err)
{
    struct window *window = (struct window *)input;
    window->inner_bytes += (int64_t)size;
    if (window->inner_bytes > INPUT_MAX_BYTES)
        return error_limit(err,
                           "the compressed packets hold more than the limit of %" PRId64 " GiB; "
                           "record for a shorter time",
                           INPUT_MAX_BYTES >> 30);
    return check_growth(window, "record without compression", err);
}

static bool read_more(struct window *window, struct error *err)
{
    drop_consumed(window);
    struct buffer *memory = &window->memory;
    size_t before = memory->size, step = window->options.step_bytes;
    bool ok = window->layer
                  ? window->layer->produce(window->layer, &window->below->input, memory, step, err)
                  : read_source(window, step, err);
    window->ended = memory->size == before;
    char *padding = buffer_reserve(memory, INPUT_PADDING_BYTES);
    window->input = (struct input){buffer_text(memory), buffer_text(memory) + memory->size};
    if (!padding)
        return error_memory(err);
    memset(padding, 0, INPUT_PADDING_BYTES);
    return ok && check_size(window, err);
}

bool input_need(struct input *input, size_t size, struct error *err)
{
    struct window *window = (struct window *)input;
    if (size > INPUT_MAX_WINDOW_BYTES)
        return error_limit(err,
                           "the line, text or packet at byte %" PRId64 " is longer than the "
                           "limit of %d MiB; the file may be damaged",
                           input_offset(input), INPUT_MAX_WINDOW_BYTES >> 20);
    while (input_size(input) < size && !window->ended) {
        if (!read_more(window, err))
            return false;
    }
    return true;
}

/* Puts a new window on top of *top. It owns the layer even on failure. */
static bool stack(struct window **top, struct layer *layer, struct input_options options,
                  struct error *err)
{
    struct window *window = malloc(sizeof *window);
    if (!window) {
        if (layer)
            layer->free(layer);
        return error_memory(err);
    }
    *window = (struct window){.place = {1, 1}, .options = options, .layer = layer, .below = *top};
    *top = window;
    return input_need(&window->input, MAGIC_BYTES, err);
}

bool input_open(const struct input_options *options, struct input **out, struct error *err)
{
    static bool (*const LAYERS[])(struct view, struct layer **, struct error *) = {
        gzip_layer_open,
        gzip_layer_open, /* a .gz that was compressed again on its way */
        unicode_layer_open,
    };
    struct input_options own = *options;
    own.step_bytes = own.step_bytes ? own.step_bytes : DEFAULT_STEP_BYTES;
    struct window *top = NULL;
    bool ok = stack(&top, NULL, own, err);
    for (size_t i = 0; ok && i < COUNT_OF(LAYERS); i++) {
        struct layer *layer;
        ok = LAYERS[i](input_view(&top->input), &layer, err) &&
             (!layer || stack(&top, layer, own, err));
    }
    if (!ok) {
        input_close((struct input *)top);
        return false;
    }
    for (; view_starts(input_view(&top->input), BYTE_ORDER_MARK); top->place.column -= 3)
        top->input.at += 3;
    *out = &top->input;
    return true;
}

void input_close(struct input *input)
{
    for (struct window *window = (struct window *)input, *below; window; window = below) {
        below = window->below;
        if (window->layer)
            window->layer->free(window->layer);
        buffer_free(&window->memory);
        free(window);
    }
}

bool input_line(struct input *input, struct view *line, struct error *err)
{
    size_t size = 0;
    for (;; size++) {
        /* One byte more shows whether an LF follows a CR. */
        if (size + 2 > input_size(input) && !input_need(input, size + 2, err))
            return false;
        if (size == input_size(input) || input->at[size] == '\n' || input->at[size] == '\r')
            break;
    }
    *line = (struct view){input_size(input) ? input->at : NULL, size};
    input->at += size;
    input->at += *input->at == '\r';
    input->at += *input->at == '\n';
    return true;
}

int64_t input_offset(const struct input *input)
{
    const struct window *window = (const struct window *)input;
    return window->offset + (int64_t)(window->memory.size - input_size(input));
}

struct place input_place(const struct input *input, int64_t offset)
{
    const struct window *window = (const struct window *)input;
    const char *first = buffer_text(&window->memory);
    return advance(window->place, first,
                   first + (offset > window->offset ? offset - window->offset : 0));
}

bool input_is_cut_off(const struct input *input)
{
    for (const struct window *window = (const struct window *)input; window->layer;
         window = window->below) {
        if (window->layer->cut_off)
            return true;
    }
    return false;
}
