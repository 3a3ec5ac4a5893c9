#include "clients/cli/service/setup.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cli/interrupt.h"
#include "clients/cli/output_file.h"
#include "common/home.h"

/* One file that is being replaced. */
struct swap {
    const char *path;
    struct buffer aside; /* where the earlier file waits; managers skip a name that ends in ~ */
    bool had_earlier, is_written;
};

bool setup_is_installed(const struct service_files *files)
{
    return access(buffer_text(&files->paths[0]), F_OK) == 0;
}

/* launchd refuses a file that others may write, whatever the umask. */
static bool write_file(const char *path, const struct buffer *text, struct error *err)
{
    struct output_file file;
    bool ok = output_file_open(path, &file, err) &&
              (fchmod(file.fd, 0644) == 0 ||
               error_set(err, "cannot write %s: %s", path, strerror(errno))) &&
              output_file_write(&file, text->bytes, text->size, err) &&
              output_file_commit(&file, err);
    output_file_close(&file);
    return ok;
}

static bool swap_in(struct swap *swap, const struct buffer *text, struct error *err)
{
    buffer_print(&swap->aside, "%s.earlier~", swap->path);
    if (swap->aside.failed || text->failed)
        return error_memory(err);
    if (!home_make_folders(swap->path, err))
        return false;
    swap->had_earlier = rename(swap->path, swap->aside.bytes) == 0;
    if (!swap->had_earlier && errno != ENOENT)
        return error_set(err, "cannot replace %s: %s", swap->path, strerror(errno));
    swap->is_written = write_file(swap->path, text, err);
    return swap->is_written;
}

static void swap_finish(struct swap *swap, bool keep_new)
{
    if (keep_new && swap->had_earlier)
        unlink(swap->aside.bytes);
    else if (swap->had_earlier)
        rename(swap->aside.bytes, swap->path);
    else if (!keep_new && swap->is_written)
        unlink(swap->path);
    buffer_free(&swap->aside);
}

static bool forget(const struct manager *manager, struct error *err)
{
    return !manager->forget || manager->forget(err);
}

static void resume_earlier(const struct manager *manager, const struct service_files *files,
                           const struct service_status *earlier)
{
    struct error ignored; /* the first failure is the one to tell */
    if (earlier->state == SERVICE_STOPPED || earlier->state == SERVICE_FAILED)
        forget(manager, &ignored);
    else
        manager->start(files, &ignored);
}

bool setup_install(const struct manager *manager, const struct service_files *files,
                   const struct plan *plan, struct error *err)
{
    struct service_status earlier;
    if (!manager->inspect(&earlier, err))
        return false;
    struct buffer texts[MANAGER_MOST_FILES] = {0};
    struct swap swaps[MANAGER_MOST_FILES] = {0};
    manager->print(plan, files, texts);
    bool written = true;
    for (size_t i = 0; i < files->count && written; i++) {
        swaps[i].path = buffer_text(&files->paths[i]);
        written = swap_in(&swaps[i], &texts[i], err);
    }
    bool ok = written && manager->start(files, err);
    /* Ctrl-C ends only the wait: the manager carries on from the new files. */
    bool undo = written && !ok && !interrupt_came();
    if (undo)
        manager->stop(&(struct error){0});
    for (size_t i = 0; i < files->count; i++) {
        swap_finish(&swaps[i], written && !undo);
        buffer_free(&texts[i]);
    }
    if (undo)
        resume_earlier(manager, files, &earlier);
    return ok;
}

bool setup_uninstall(const struct manager *manager, const struct service_files *files,
                     struct error *err)
{
    if (!manager->stop(err))
        return false;
    for (size_t i = 0; i < files->count; i++) {
        const char *path = buffer_text(&files->paths[i]);
        if (unlink(path) != 0 && errno != ENOENT)
            return error_set(err, "cannot remove %s: %s", path, strerror(errno));
    }
    return forget(manager, err);
}
