/* error: the one failure convention. A function returns false and fills a struct error with a
 * message that names the cause, the place and the remedy. */
#ifndef GEAR_ERROR_H
#define GEAR_ERROR_H
#include <stdbool.h>

/* Whose fault it is, which decides the HTTP status and whether trying again can help. */
enum error_kind {
    ERROR_SYSTEM,    /* ours or the machine's: memory, disk, network */
    ERROR_INPUT,     /* the input is wrong */
    ERROR_LIMIT,     /* the input is past a stated limit */
    ERROR_NOT_FOUND, /* the input names something that does not exist */
    ERROR_BUSY,      /* not now; the same request may work later */
    ERROR_CONFLICT,  /* the input contradicts what is stored */
};

struct error {
    enum error_kind kind;
    char message[1024];
};

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

void error_format(struct error *err, enum error_kind kind, const char *format, ...) PRINTF_LIKE(3);
void error_prepend(struct error *err, const char *format, ...) PRINTF_LIKE(2);

static inline bool error_false(void)
{
    return false;
}

/* Each of these fills *err and is false, so a failure reads `return error_input(err, ...)`.
 * They are macros so that static analysis can see the value. */
#define error_of(err, kind, ...) (error_format(err, kind, __VA_ARGS__), error_false())
#define error_set(err, ...) error_of(err, ERROR_SYSTEM, __VA_ARGS__)
#define error_input(err, ...) error_of(err, ERROR_INPUT, __VA_ARGS__)
#define error_limit(err, ...) error_of(err, ERROR_LIMIT, __VA_ARGS__)
#define error_memory(err) error_set(err, "out of memory")

/* Puts "PLACE: " before the message and keeps its kind. */
#define error_at(err, ...) (error_prepend(err, __VA_ARGS__), error_false())

#endif
