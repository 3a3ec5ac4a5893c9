/* The life of an edit: it finds its shader, gets twins, and runs while nothing is in its way. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/lib/keys.h"
#include "clients/vulkan/swap_state.h"
#include "common/units.h"

#define PATIENCE_NS (3 * NS_PER_S)     /* for the app to make its pipelines, and to draw */
#define MOST_STEP_NS (100 * NS_PER_MS) /* of building, since the end of a device waits for it */

enum {
    FRESH_FRAMES = 8, /* more than a swapchain has images, each of which may be recorded once */
    REUSED_FRAMES = 32,
};

struct swap *swap_new(struct session *session, const char *path)
{
    struct swap *swap = calloc(1, sizeof *swap);
    if (!swap || !(swap->watcher.path = strdup(path))) {
        free(swap);
        return NULL;
    }
    const char *slash = strrchr(swap->watcher.path, '/');
    swap->name = slash ? slash + 1 : swap->watcher.path;
    swap->session = session;
    pthread_mutex_init(&swap->lock, NULL);
    watcher_look(&swap->watcher, gear_now(), &(struct error){0}); /* the first tells no news */
    swap->found_hash = keys_hash(swap->watcher.seen.bytes, swap->watcher.seen.size);
    return swap;
}

static struct trial read_trial(struct swap *swap)
{
    pthread_mutex_lock(&swap->lock);
    struct trial trial = swap->trial;
    pthread_mutex_unlock(&swap->lock);
    return trial;
}

static void stop(struct swap *swap)
{
    if (!swap->trial.experiment)
        return;
    session_stop(swap->session);
    pthread_mutex_lock(&swap->lock);
    swap->trial.experiment = 0;
    swap->trial.habit.fresh_frames = 0;
    pthread_mutex_unlock(&swap->lock);
}

static void new_trial(struct swap *swap, const struct module *target)
{
    stop(swap);
    pthread_mutex_lock(&swap->lock);
    swap->trial = (struct trial){.number = swap->trial.number + 1, .target = target};
    pthread_mutex_unlock(&swap->lock);
    swap->edition.changes_seen = 0;
    swap->edition.is_refused = false;
    swap->edition.obstacle = (struct error){0};
}

static void tell(struct swap *swap, struct error problem)
{
    error_prepend(&problem, "%s", swap->name);
    session_error(swap->session, problem.message);
}

static void tell_obstacle(struct swap *swap)
{
    struct edition *edition = &swap->edition;
    const char *text = edition->obstacle.message;
    uint64_t hash = keys_hash(text, strlen(text));
    if (*text && hash != edition->told_hash) {
        edition->told_hash = hash;
        tell(swap, edition->obstacle);
    }
}

/* One module has a name for each set of constants that it runs with. */
static void name_replaced(struct swap *swap)
{
    struct table shaders = {0};
    pthread_mutex_lock(&swap->lock);
    for (size_t i = 0; i < swap->originals.capacity; i++) {
        const struct original *each = swap->originals.slots[i].value;
        if (each)
            table_put(&shaders, shaders_find(each->program, swap->trial.target), NULL);
    }
    pthread_mutex_unlock(&swap->lock);
    for (size_t i = 0; i < shaders.capacity; i++) {
        const struct shader *shader = shaders.slots[i].key;
        if (shader)
            session_replaces(swap->session, shader->name);
    }
    table_free(&shaders);
}

static bool begin(struct swap *swap, struct error *err)
{
    const struct spirv *code = swap->edition.code;
    struct buffer source = {0};
    char hash[SHADER_HASH_BYTES];
    snprintf(hash, sizeof hash, SHADER_HASH_FORMAT, code->hash);
    struct edit edit = {.name = swap->name, .hash = hash};
    edit.language = spirv_source(code->words, code->count, &source);
    edit.source = source.failed ? NULL : source.bytes;
    uint32_t experiment = session_prepare(swap->session, &edit);
    buffer_free(&source);
    if (!experiment)
        return error_set(err, "a run could not be opened for the experiment");
    name_replaced(swap);
    pthread_mutex_lock(&swap->lock);
    swap->trial.experiment = experiment;
    pthread_mutex_unlock(&swap->lock);
    session_begin(swap->session, NULL);
    swap->edition.was_measured = true;
    return true;
}

static bool build_twins(struct swap *swap, bool *has_more, struct error *err)
{
    int64_t until_ns = gear_now() + MOST_STEP_NS;
    bool ok;
    do
        ok = swap_build_next(swap, has_more, err);
    while (ok && *has_more && gear_now() < until_ns);
    return ok;
}

enum standing {
    CLEAR,
    WAITING, /* on something that may pass by itself */
    BLOCKED,
};

/* With some pipelines swapped and others not, the verdict would be on a shader that nobody wrote.
 * So one twin that cannot be built ends the trial. */
static enum standing try_edit(struct swap *swap, const char *target, struct error *err)
{
    struct edition *edition = &swap->edition;
    bool has_more = false;
    if ((edition->is_refused = !build_twins(swap, &has_more, err)))
        return BLOCKED;
    if (has_more)
        return CLEAR;
    struct trial trial = read_trial(swap);
    if (trial.twin_count == 0) {
        error_format(err, ERROR_INPUT, "the app no longer has a pipeline with %s", target);
        return WAITING;
    }
    if (trial.experiment)
        return CLEAR;
    if (trial.habit.fresh_frames >= FRESH_FRAMES)
        return (edition->is_refused = !begin(swap, err)) ? BLOCKED : CLEAR;
    error_format(err, ERROR_INPUT, "the app has not run %s in %d frames since the file was read",
                 target, FRESH_FRAMES);
    return WAITING;
}

/* Reused secondary buffers show only in an experiment, so after that it must not begin again. */
static void refuse_reuse(struct swap *swap, const char *target, struct error *err)
{
    swap->edition.is_refused = swap->trial.experiment != 0;
    error_format(err, ERROR_INPUT,
                 "the app records its command buffers with %s once and submits them again, so two "
                 "shaders cannot take turns. Record them in each frame, or compare two builds with "
                 "`samegear ab`",
                 target);
}

/* Keeps the edition's obstacle up to date, until it is refused. */
static enum standing advance(struct swap *swap)
{
    struct trial trial = read_trial(swap);
    struct edition *edition = &swap->edition;
    struct error err = {0};
    const struct shader *target = swap_choose(swap, &err);
    if ((target ? target->module : NULL) != trial.target) {
        new_trial(swap, target ? target->module : NULL);
        return WAITING;
    }
    if (edition->is_refused)
        return BLOCKED;
    enum standing standing = BLOCKED;
    if (target && trial.is_generated)
        error_format(&err, ERROR_INPUT,
                     "the app runs %s through device-generated commands, where it cannot be "
                     "replaced. Compare two builds with `samegear ab`",
                     target->name);
    else if (target && trial.habit.reused_frames >= REUSED_FRAMES)
        refuse_reuse(swap, target->name, &err);
    else if (target && edition->was_found && target->module->hash == edition->code->hash)
        standing = CLEAR; /* no edit yet */
    else if (target)
        standing = try_edit(swap, target->name, &err);
    else if (edition->was_found)
        standing = WAITING;
    edition->obstacle = err;
    return standing;
}

static void tend(struct swap *swap)
{
    enum standing standing = swap->has_drawn ? advance(swap) : CLEAR;
    if (standing == CLEAR) {
        swap->edition.since_ns = gear_now();
    } else if (standing == BLOCKED || gear_now() - swap->edition.since_ns > PATIENCE_NS) {
        tell_obstacle(swap);
        stop(swap);
    }
}

/* A save that is not whole leaves the last edit running. */
static void watch_file(struct swap *swap)
{
    struct error err;
    struct spirv *code;
    enum watcher_news news = watcher_look(&swap->watcher, gear_now(), &err);
    if (news == WATCHER_PROBLEM)
        session_error(swap->session, err.message);
    if (news != WATCHER_FOUND && news != WATCHER_SAVED)
        return;
    if (!spirv_open(buffer_text(&swap->watcher.saved), swap->watcher.saved.size, &code, &err)) {
        tell(swap, err);
        return;
    }
    new_trial(swap, NULL);
    spirv_close(swap->edition.code);
    swap->edition =
        (struct edition){.code = code, .was_found = news == WATCHER_FOUND, .since_ns = gear_now()};
}

void swap_step(struct swap *swap)
{
    if (!swap)
        return;
    watch_file(swap);
    if (swap->edition.code)
        tend(swap);
}

void swap_finish(struct swap *swap)
{
    if (!swap || swap->edition.was_measured || swap->edition.told_hash)
        return;
    const struct edition *edition = &swap->edition;
    bool is_unedited =
        edition->was_found && swap->trial.target && swap->trial.target->hash == edition->code->hash;
    bool is_unread = !edition->code && !swap->watcher.is_told;
    if (edition->code && !swap->trial.target && *edition->obstacle.message)
        tell_obstacle(swap);
    else if (is_unread || (edition->code && !is_unedited))
        tell(swap, (struct error){.message = "the app ended before it had run the shader for long "
                                             "enough to begin an experiment"});
}
