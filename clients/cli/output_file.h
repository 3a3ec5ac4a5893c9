/* output_file: a file that is written whole or not at all. Until output_file_commit, whatever was
 * at its path stays. A device or a pipe is written directly. */
#ifndef GEAR_OUTPUT_FILE_H
#define GEAR_OUTPUT_FILE_H
#include "common/buffer.h"

struct output_file {
    const char *name; /* for messages */
    int fd;
    struct buffer target, draft; /* paths; empty when writing directly */
};

/* For "-", and for /dev/stdout: replacing the file behind that would lose a log that is being
 * appended to. */
bool output_file_is_stdout(const char *path);

bool output_file_same(const char *path, const char *other); /* by name, or else on the disk */

/* `path` must outlive the file. Close it even after a failure. */
bool output_file_open(const char *path, struct output_file *out, struct error *err);

/* An api_sink. It needs only `name` and `fd`. */
bool output_file_write(void *output_file, const char *bytes, size_t size, struct error *err);

bool output_file_commit(struct output_file *file, struct error *err);
void output_file_close(struct output_file *file);

#endif
