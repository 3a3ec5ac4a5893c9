#include "daemon/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/lull.h"
#include "daemon/os.h"
#include "daemon/store/backup.h"
#include "daemon/store/catalog.h"
#include "daemon/store/inspect.h"
#include "daemon/store/lock.h"
#include "daemon/store/migrate.h"
#include "daemon/store/room.h"

enum {
    IDLE_READERS = 4,
    TIDY_AFTER_MS = 5000,
};

struct store {
    char path[PATH_MAX];
    int lock_fd;

    /* Tickets, because a plain mutex lets busy ingest starve the other writers. */
    pthread_mutex_t mutex;
    pthread_cond_t turn_changed;
    uint64_t next_ticket, serving;
    struct db *writer;
    struct room room;
    bool freeing; /* the open transaction may use the reserve */

    struct db *idle[IDLE_READERS];
    size_t idle_count;

    struct lull *lull;
};

static void tidy(void *context);

/* Two names for one file must find the same lock, so the file is made first and then resolved. */
static bool resolve_path(struct store *store, const char *path, struct error *err)
{
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0 || close(fd) != 0 || !realpath(path, store->path))
        return error_set(err, "%s", strerror(errno));
    return true;
}

/* Nothing is made beside a file until it has passed. A daemon that has it open has made the lock.
 */
static bool claim_file(struct store *store, const char *path, struct error *err)
{
    bool passed =
        realpath(path, store->path)
            ? lock_take(store->path, false, &store->lock_fd, err) && inspect_file(store->path, err)
            : inspect_file(path, err);
    return passed && resolve_path(store, path, err) &&
           (store->lock_fd >= 0 || lock_take(store->path, true, &store->lock_fd, err));
}

bool store_open(const char *path, struct store **out, struct error *err)
{
    db_start();
    struct store *store = calloc(1, sizeof *store);
    if (!store)
        return error_memory(err);
    store->lock_fd = -1;
    store->room = (struct room){store->path, .reserve_fd = -1};
    pthread_mutex_init(&store->mutex, NULL);
    pthread_cond_init(&store->turn_changed, NULL);

    if (!claim_file(store, path, err) || !db_open(store->path, true, &store->writer, err) ||
        !migrate(store->writer, err) ||
        !lull_open(&(struct lull_options){TIDY_AFTER_MS, tidy, store}, &store->lull, err)) {
        store_close(store);
        return error_at(err, "cannot open the database %s", path);
    }
    backup_sweep(store->path);
    room_sweep(&store->room);
    room_take_reserve(&store->room);
    *out = store;
    return true;
}

static struct db *take_idle_reader(struct store *store)
{
    pthread_mutex_lock(&store->mutex);
    struct db *db = store->idle_count > 0 ? store->idle[--store->idle_count] : NULL;
    pthread_mutex_unlock(&store->mutex);
    return db;
}

static void close_idle_readers(struct store *store)
{
    for (struct db *db; (db = take_idle_reader(store));)
        db_close(db);
}

void store_close(struct store *store)
{
    if (!store)
        return;
    lull_close(store->lull);
    close_idle_readers(store);
    room_release_reserve(&store->room);
    db_close(store->writer); /* last, so that it folds the log into the file */
    if (store->lock_fd >= 0)
        close(store->lock_fd);
    pthread_cond_destroy(&store->turn_changed);
    pthread_mutex_destroy(&store->mutex);
    free(store);
}

static void await_turn(struct store *store)
{
    pthread_mutex_lock(&store->mutex);
    for (uint64_t ticket = store->next_ticket++; ticket != store->serving;)
        pthread_cond_wait(&store->turn_changed, &store->mutex);
    pthread_mutex_unlock(&store->mutex);
}

struct db *store_write(struct store *store)
{
    await_turn(store);
    room_take_reserve(&store->room);
    db_run(store->writer, "BEGIN IMMEDIATE", NULL);
    return store->writer;
}

struct db *store_write_to_free(struct store *store)
{
    await_turn(store);
    store->freeing = true;
    room_release_reserve(&store->room);
    db_checkpoint(store->writer, true);
    db_run(store->writer, "BEGIN IMMEDIATE", NULL);
    return store->writer;
}

static void end_turn(struct store *store)
{
    if (store->freeing)
        db_checkpoint(store->writer, true);
    store->freeing = false;
    pthread_mutex_lock(&store->mutex);
    store->serving++;
    pthread_cond_broadcast(&store->turn_changed);
    pthread_mutex_unlock(&store->mutex);
}

static void tidy(void *context)
{
    struct store *store = context;
    close_idle_readers(store);
    await_turn(store);
    db_release_memory(store->writer);
    end_turn(store);
    os_release_memory();
}

void store_tidy_later(struct store *store)
{
    lull_note_work(store->lull);
}

bool store_commit(struct store *store, struct error *err)
{
    catalog_file(store->writer);
    bool ok = db_commit(store->writer, err);
    end_turn(store);
    store_tidy_later(store);
    return ok;
}

void store_rollback(struct store *store)
{
    db_rollback(store->writer);
    end_turn(store);
}

void store_checkpoint(struct store *store)
{
    await_turn(store);
    db_checkpoint(store->writer, false); /* waiting would hold up every writer */
    end_turn(store);
}

bool store_backup(struct store *store, int *fd, struct error *err)
{
    return backup_to_scratch(store->path, fd, err);
}

bool store_read(struct store *store, struct db **out, struct error *err)
{
    struct db *db = take_idle_reader(store);
    if (!db) {
        if (!db_open(store->path, false, &db, err))
            return false;
        db_script(db, "PRAGMA cache_size = -512; PRAGMA temp_store = MEMORY");
    }
    db_run(db, "BEGIN", NULL);
    *out = db;
    return true;
}

bool store_end_read(struct store *store, struct db *db, struct error *err)
{
    bool ok = db_commit(db, err);
    pthread_mutex_lock(&store->mutex);
    if (ok && store->idle_count < IDLE_READERS) {
        store->idle[store->idle_count++] = db;
        db = NULL;
    }
    pthread_mutex_unlock(&store->mutex);
    db_close(db);
    store_tidy_later(store);
    return ok;
}

bool store_check_room(struct store *store, struct error *err)
{
    return room_check(&store->room, err);
}

bool store_scratch_file(struct store *store, int *fd, struct error *err)
{
    return room_scratch_file(&store->room, fd, err);
}
