/* git: asks the git program about the repository around the working folder. git may be missing, or
 * there may be no repository: every call then fails, and says so. Main thread only. */
#ifndef GEAR_GIT_H
#define GEAR_GIT_H
#include <stdint.h>

#include "common/buffer.h"

/* A commit's whole name, in SHA-1 or SHA-256. Empty if unknown. */
struct sha {
    char text[65];
};

struct git_commit {
    struct sha sha;
    struct sha parent; /* the first; known also where a shallow clone ends */
    bool is_merge;
    int64_t committed_unix_s;
};

/* Reads the whole name at the start of `text`, which may be NULL. Empty if there is none. */
struct sha sha_read(const char *text);
bool sha_equals(const struct sha *one, const struct sha *other); /* never if unknown */

/* Runs git with these words, which end with NULL, and appends what it prints to *out. It never
 * asks for a password. The error holds git's own complaint. */
bool git_run(const char *const *words, struct buffer *out, struct error *err);
#define GIT(out, err, ...) git_run((const char *const[]){__VA_ARGS__, NULL}, out, err)

/* `revision` is anything that git can take to a commit. */
bool git_read_commit(const char *revision, struct git_commit *out, struct error *err);

/* Appends the branch, unless HEAD is detached. Only tracked files make the tree dirty. */
bool git_read_status(struct buffer *branch, bool *dirty, struct error *err);

bool git_is_shallow(void);

#endif
