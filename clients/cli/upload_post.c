#include "clients/cli/upload_post.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cli/interrupt.h"
#include "clients/cli/reply.h"
#include "clients/cli/scratch.h"
#include "common/system.h"

static void on_progress(void *meter, int64_t sent_bytes)
{
    meter_update(meter, sent_bytes);
}

static void make_path(const struct upload *upload, const char *into, struct buffer *path)
{
    if (into)
        api_path_run(path, into);
    buffer_print(path, into ? "/states" : "/runs");
    if (upload->source->title)
        api_path_parameter(path, "name", upload->source->title);
    for (size_t i = 0; i < upload->settings->count; i++) {
        const struct import_setting *setting = &upload->settings->items[i];
        if (strcmp(setting->key, "into") != 0)
            api_path_parameter(path, setting->key, setting->value);
    }
}

static bool post(struct upload *upload, struct api_body body, struct error *err)
{
    const char *into = run_settings_value(upload->settings, "into");
    const struct run_id key = wire_id_text(upload->run);
    body.idempotency_key = into ? NULL : key.text;
    struct buffer path = {0};
    json_t *stored = NULL;
    make_path(upload, into, &path);
    bool ok = api_post_file(upload->daemon, &path, &body, &stored, err) &&
              (wire_id_parse(reply_text(stored, "id"), &upload->run) ||
               error_set(err, "the server at %s names no run; check --url or SAMEGEAR_URL",
                         api_url(upload->daemon)));
    json_decref(stored);
    buffer_free(&path);
    return ok;
}

/* A retry needs the bytes again. Ctrl-C also ends whatever writes to the pipe, and what came so
 * far must not pass for a whole file. */
static bool spool(int pipe_fd, struct api_body *body, struct error *err)
{
    char bytes[65536];
    bool ok = true;
    interrupt_breaks(pipe_fd);
    for (size_t got = sizeof bytes; ok && got == sizeof bytes; body->size_bytes += (int64_t)got) {
        ok = (system_read_all(pipe_fd, bytes, sizeof bytes, &got) ||
              error_set(err, "cannot read it: %s", strerror(errno))) &&
             (system_write_all(body->fd, bytes, got) ||
              error_set(err, "cannot keep it: %s; make room in TMPDIR", strerror(errno)));
    }
    interrupt_breaks(-1);
    return interrupt_check(err) && ok;
}

bool upload_post(struct upload *upload, struct meter *meter, struct error *err)
{
    struct api_body body = {.fd = upload->source->fd, .progress = on_progress, .context = meter};
    struct stat status;
    if (fstat(body.fd, &status) == 0 && S_ISREG(status.st_mode)) {
        body.start = lseek(body.fd, 0, SEEK_CUR);
        body.size_bytes = status.st_size > body.start ? status.st_size - body.start : 0;
        return post(upload, body, err);
    }
    if (!scratch_file(&body.fd, err))
        return false;
    bool ok = spool(upload->source->fd, &body, err) && post(upload, body, err);
    close(body.fd);
    return ok;
}
