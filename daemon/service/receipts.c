#include "daemon/service/receipts.h"

#include <errno.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

#include "common/wire.h"

void receipts_init(struct receipts *receipts)
{
    pthread_mutex_init(&receipts->mutex, NULL);
    pthread_cond_init(&receipts->released, NULL);
    receipts->held = NULL;
}

void receipts_destroy(struct receipts *receipts)
{
    pthread_cond_destroy(&receipts->released);
    pthread_mutex_destroy(&receipts->mutex);
}

static bool check_key(const char *key, struct error *err)
{
    size_t size = 0;
    while (key[size] >= ' ' && key[size] <= '~')
        size++;
    return (size > 0 && size <= RECEIPT_MAX_KEY_BYTES && !key[size]) ||
           error_input(err,
                       "an Idempotency-Key is 1 to %d printable ASCII characters, such as a UUID",
                       RECEIPT_MAX_KEY_BYTES);
}

static void hash_text(crypto_generichash_state *state, const char *text)
{
    crypto_generichash_update(state, (const unsigned char *)text, strlen(text) + 1);
}

static bool hash_file(crypto_generichash_state *state, int fd, struct error *err)
{
    unsigned char block[64 << 10];
    ssize_t size;
    for (off_t at = 0; (size = pread(fd, block, sizeof block, at)) > 0; at += size)
        crypto_generichash_update(state, block, (size_t)size);
    return size == 0 || error_set(err, "cannot read the upload back: %s", strerror(errno));
}

bool receipt_make(const char *key, int fd, const struct setting *settings, size_t count,
                  struct receipt *out, struct error *err)
{
    *out = (struct receipt){.key = key};
    if (sodium_init() < 0)
        return error_set(err, "cannot start libsodium");
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof out->fingerprint);
    for (size_t i = 0; i < count; i++) {
        hash_text(&state, settings[i].key);
        hash_text(&state, settings[i].value);
    }
    hash_text(&state, ""); /* no setting has an empty key, so this ends them */
    bool ok = check_key(key, err) && hash_file(&state, fd, err);
    crypto_generichash_final(&state, out->fingerprint, sizeof out->fingerprint);
    return ok;
}

/* The link that points to the holder of this key, or the last link. */
static struct receipt **find_link(struct receipts *receipts, const char *key)
{
    struct receipt **link = &receipts->held;
    while (*link && strcmp((*link)->key, key) != 0)
        link = &(*link)->next;
    return link;
}

void receipts_hold(struct receipts *receipts, struct receipt *receipt)
{
    pthread_mutex_lock(&receipts->mutex);
    while (*find_link(receipts, receipt->key))
        pthread_cond_wait(&receipts->released, &receipts->mutex);
    receipt->next = receipts->held;
    receipts->held = receipt;
    pthread_mutex_unlock(&receipts->mutex);
}

void receipts_release(struct receipts *receipts, const struct receipt *receipt)
{
    pthread_mutex_lock(&receipts->mutex);
    *find_link(receipts, receipt->key) = receipt->next;
    pthread_cond_broadcast(&receipts->released);
    pthread_mutex_unlock(&receipts->mutex);
}

static struct sql_value fingerprint_of(const struct receipt *receipt)
{
    return sql_blob(receipt->fingerprint, sizeof receipt->fingerprint);
}

bool receipt_find(struct store *store, const struct receipt *receipt, uint64_t *run,
                  struct error *err)
{
    struct db *db;
    if (!store_read(store, &db, err))
        return false;
    struct rows *row =
        db_query(db,
                 "SELECT uid, fingerprint = ? FROM receipts JOIN runs ON uid = run_uid "
                 "WHERE key = ? AND status != 'importing'",
                 ARGS(fingerprint_of(receipt), sql_text(receipt->key)));
    *run = 0;
    bool reused = db_next(db, row) && wire_id_parse(row_text(row, 0), run) && !row_int(row, 1);
    return store_end_read(store, db, err) &&
           (!reused || error_of(err, ERROR_CONFLICT,
                                "the Idempotency-Key \"%s\" has made run %s, from another file or "
                                "other fields; give each measurement a key of its own",
                                receipt->key, wire_id_text(*run).text));
}

bool receipt_write(struct store *store, const struct receipt *receipt, uint64_t run,
                   struct error *err)
{
    db_run(store_write(store), "REPLACE INTO receipts (key, fingerprint, run_uid) VALUES (?, ?, ?)",
           ARGS(sql_text(receipt->key), fingerprint_of(receipt), sql_text(wire_id_text(run).text)));
    return store_commit(store, err);
}
