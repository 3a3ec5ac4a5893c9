/* Writes the man pages and the shells' completions into the working folder, from the descriptions
 * that the programs themselves go by.
 *
 *     samegeard --help | write-manual */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "packaging/manual/writers.h"

static const struct {
    const char *before_name, *after_name;
    void (*write)(const struct topic *topics, size_t count, struct buffer *out);
} SHELLS[] = {
    {"bash/", "", write_bash},
    {"zsh/_", "", write_zsh},
    {"fish/", ".fish", write_fish},
};

/* Frees `text`. */
static bool save(const char *before, const char *name, const char *after, struct buffer *text,
                 struct error *err)
{
    char path[128];
    snprintf(path, sizeof path, "%s%s%s", before, name, after);
    FILE *file = text->failed ? NULL : fopen(path, "w");
    bool ok = file && fputs(buffer_text(text), file) >= 0;
    ok = file && fclose(file) == 0 && ok;
    if (!ok)
        error_set(err, "cannot write %s: %s", path, strerror(errno));
    buffer_free(text);
    return ok;
}

static bool save_program(const struct topic *topics, size_t count, struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        struct buffer text = {0};
        write_man_page(&topics[i], &text);
        if (!save("man/", topics[i].name, ".1.in", &text, err))
            return false;
    }
    for (size_t i = 0; i < COUNT_OF(SHELLS); i++) {
        struct buffer text = {0};
        SHELLS[i].write(topics, count, &text);
        if (!save(SHELLS[i].before_name, topics[0].name, SHELLS[i].after_name, &text, err))
            return false;
    }
    return true;
}

static bool save_command_line(struct error *err)
{
    size_t count = 1;
    while (command_at(count - 1))
        count++;
    struct topic *topics = calloc(count, sizeof *topics);
    if (!topics)
        return error_memory(err);
    for (size_t i = 0; i < count; i++)
        topic_of_command(i ? command_at(i - 1) : NULL, &topics[i]);
    bool ok = save_program(topics, count, err);
    free(topics);
    return ok;
}

static bool save_daemon(struct error *err)
{
    char help[32 * 1024];
    help[fread(help, 1, sizeof help - 1, stdin)] = '\0';
    struct buffer about = {0};
    struct topic topic;
    bool ok = topic_of_daemon(help, &about, &topic, err) && save_program(&topic, 1, err);
    buffer_free(&about);
    return ok;
}

int main(void)
{
    struct error err;
    if (save_command_line(&err) && save_daemon(&err))
        return EXIT_SUCCESS;
    fprintf(stderr, "write-manual: %s\n", err.message);
    return EXIT_FAILURE;
}
