#include "clients/cli/checkout/git.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/cli/capture.h"
#include "clients/cli/launch/environment.h"

enum {
    MOST_WORDS = 16,
};

struct sha sha_read(const char *text)
{
    struct sha sha = {""};
    size_t size = text ? strspn(text, "0123456789abcdef") : 0;
    if (size == 40 || size == 64)
        memcpy(sha.text, text, size);
    return sha;
}

bool sha_equals(const struct sha *one, const struct sha *other)
{
    return *one->text && strcmp(one->text, other->text) == 0;
}

bool git_run(const char *const *words, struct buffer *out, struct error *err)
{
    const char *argv[MOST_WORDS + 2] = {"git"};
    for (size_t i = 0; i < MOST_WORDS && words[i]; i++)
        argv[i + 1] = words[i];
    struct environment environment = {0};
    environment_inherit(&environment);
    environment_set(&environment, "GIT_TERMINAL_PROMPT", "0");
    environment_set(&environment, "GIT_OPTIONAL_LOCKS", "0"); /* or `status` could fail a commit */
    environment_set(&environment, "SAMEGEAR_TOKEN", NULL);
    const char *const *variables = environment_finish(&environment);
    char name[64];
    snprintf(name, sizeof name, "git %s", words[0]);
    bool ok = variables ? capture_run(name, argv, variables, out, err) : error_memory(err);
    environment_free(&environment);
    return ok;
}

/* What follows the first line that starts so, or NULL. */
static const char *after(const char *text, const char *newline_and_start)
{
    const char *found = text ? strstr(text, newline_and_start) : NULL;
    return found ? found + strlen(newline_and_start) : NULL;
}

/* Only the raw form gives the parents that a shallow clone lacks. It indents the message, which so
 * cannot pass for a header. */
bool git_read_commit(const char *revision, struct git_commit *out, struct error *err)
{
    struct buffer name = {0}, text = {0};
    buffer_print(&name, "%s^{commit}", revision);
    bool ok = GIT(&text, err, "rev-list", "--max-count=1", "--pretty=raw", "--end-of-options",
                  buffer_text(&name), "--");
    const char *parent = after(text.bytes, "\nparent ");
    const char *time = after(after(text.bytes, "\ncommitter "), "> ");
    *out = (struct git_commit){
        .sha = sha_read(after(text.bytes, "commit ")),
        .parent = sha_read(parent),
        .is_merge = after(parent, "\nparent ") != NULL,
        .committed_unix_s = time ? strtoll(time, NULL, 10) : 0,
    };
    buffer_free(&name);
    buffer_free(&text);
    return ok && (*out->sha.text || error_input(err, "\"%.200s\" is not a commit", revision));
}

bool git_read_status(struct buffer *branch, bool *dirty, struct error *err)
{
    struct buffer text = {0};
    bool ok = GIT(&text, err, "status", "--porcelain=v2", "--branch", "--no-ahead-behind",
                  "--untracked-files=no");
    const char *name = after(text.bytes, "\n# branch.head ");
    if (name && strncmp(name, "(detached)\n", strlen("(detached)\n")) != 0)
        buffer_append(branch, name, strcspn(name, "\n"));
    *dirty = after(text.bytes, "\n1 ") || after(text.bytes, "\n2 ") || after(text.bytes, "\nu ");
    buffer_free(&text);
    return ok;
}

bool git_is_shallow(void)
{
    struct buffer text = {0};
    struct error ignored;
    bool is_shallow = GIT(&text, &ignored, "rev-parse", "--is-shallow-repository") &&
                      strcmp(buffer_text(&text), "true\n") == 0;
    buffer_free(&text);
    return is_shallow;
}
