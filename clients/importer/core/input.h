/* input: a window that slides over a file or a pipe. Readers see the content: gzip is unpacked,
 * UTF-16 and UTF-32 become UTF-8, and a byte order mark is dropped. Use from one thread. */
#ifndef GEAR_INPUT_H
#define GEAR_INPUT_H
#include <stdint.h>

#include "clients/importer/core/view.h"

#define INPUT_MAX_BYTES (INT64_C(16) << 30) /* after unpacking */

enum {
    INPUT_MAX_WINDOW_BYTES = 64 << 20, /* one line, string or packet */
    INPUT_PADDING_BYTES = 8,
};

/* A reader consumes bytes by moving `at` towards `end`, where INPUT_PADDING_BYTES of zeros follow.
 * Any call that reads may move the window, which ends the life of every pointer into it. */
struct input {
    const char *at, *end;
};

struct input_options {
    int fd;
    struct view memory; /* read instead of `fd` unless its bytes are NULL; borrowed until closed */
    size_t step_bytes;  /* the most that one read adds; 0 selects 256 KiB */
    void (*progress)(void *context, int64_t bytes_read); /* may be NULL */
    void *context;
};

bool input_open(const struct input_options *options, struct input **out, struct error *err);
void input_close(struct input *input); /* accepts NULL; leaves the descriptor open */

static inline size_t input_size(const struct input *input)
{
    return (size_t)(input->end - input->at);
}

static inline struct view input_view(const struct input *input)
{
    return (struct view){input->at, input_size(input)};
}

/* Reads until the window holds `size` bytes. It holds fewer only at the end of the input. */
bool input_need(struct input *input, size_t size, struct error *err);

/* Consumes a line that ends with LF, CRLF, CR or the input, and gives it without that ending.
 * After the last line, its bytes are NULL. */
bool input_line(struct input *input, struct view *line, struct error *err);

/* A file that unpacks to hundreds of times its size is refused early. This puts that off, for a
 * format in which a long column of equal values may come before all that varies. */
void input_expect_columns(struct input *input);

/* Holds what a reader has itself unpacked, from content that it has consumed, to the limits. */
bool input_count_unpacked(struct input *input, size_t size, struct error *err);

int64_t input_offset(const struct input *input); /* of `at`, in the content */

struct place {
    int64_t line, column; /* from 1 */
};

/* The place of an offset inside the window. It counts lines, so it is too slow for every value. */
struct place input_place(const struct input *input, int64_t offset);

/* Whether the gzip stream has turned out to stop short. The content then simply ends there. */
bool input_is_cut_off(const struct input *input);

#endif
