/* The libFuzzer target for all that the daemon parses. The program's own name says which part.
 * Its scratch files lie beside it, as does the output of runs.js. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/config/config.h"
#include "common/roster.h"
#include "tests/fuzz/rig.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

enum {
    MOST_STOCK_BYTES = 64 << 10,
};

/* libFuzzer passes no context. */
static void (*target)(const char *text, size_t size);
static struct rig rig;
static struct buffer scratch_path;
static uint8_t stock[MOST_STOCK_BYTES];
static size_t stock_size;

static void read_back(const char *id)
{
    static const char *const AROUND_ID[][2] = {
        {"runs/", ""},
        {"runs/", "/chart"},
        {"runs/", "/timeline"},
        {"runs/", "/export"},
        {"runs/", "/export?format=csv"},
        {"runs/", "/distribution"},
        {"compare?run=", ""},
        {"compare?force=true&baseline=latest&candidate=", ""},
        {"history?like=", ""},
    };
    for (size_t i = 0; i < COUNT_OF(AROUND_ID); i++) {
        char line[128];
        snprintf(line, sizeof line, "GET /api/v1/%s%s%s", AROUND_ID[i][0], id, AROUND_ID[i][1]);
        unsigned status = rig_ask(&rig, line, strlen(line));
        rig_require(i > 0 || status == 200, "a run that was stored cannot be shown");
    }
}

/* Whatever is stored must also be fit to analyse. */
static void try_wire(const char *text, size_t size)
{
    struct db *db;
    struct error err = {0};
    rig_send(&rig, (const uint8_t *)text, size);
    rig_require(store_read(rig.service->store, &db, &err), err.message);
    struct rows *row = db_query(db, "SELECT uid FROM runs WHERE status != 'importing'", NULL);
    char *id = db_next(db, row) ? db_copy_text(db, row, 0) : NULL;
    rig_require(store_end_read(rig.service->store, db, &err), err.message);
    if (id)
        read_back(id);
    free(id);
    rig_empty(&rig);
}

static void try_request(const char *text, size_t size)
{
    unsigned status = rig_ask(&rig, text, size);
    if (status >= 200 && status < 300 && strncmp(text, "GET ", strlen("GET ")) != 0) {
        rig_empty(&rig);
        rig_send(&rig, stock, stock_size);
    }
}

static void try_config(const char *text, size_t size)
{
    static const char *const NAMES[] = {"main", "lighting"};
    char *copy = strndup(text, size), *fields[FIELD_COUNT] = {"renderer", "sponza"};
    struct config config;
    struct error err = {0};
    rig_require(config_parse(copy, &config, &err) || err.message[0], "it failed silently");
    rig_require(config_texts_agree(copy, copy), "a text disagrees with itself");
    config_threshold(&config, fields);
    config_ruling(&config, fields, NAMES, COUNT_OF(NAMES));
    for (size_t i = 0; i < config.rule_count; i++)
        rule_near_miss(&config.rules[i], fields);
    config_free(&config);
    free(copy);
}

static void try_access(const char *text, size_t size)
{
    FILE *file = fopen(scratch_path.bytes, "w");
    rig_require(file && fwrite(text, 1, size, file) == size && fclose(file) == 0, "cannot write");
    struct roster roster;
    struct error err = {0};
    rig_require(roster_load(scratch_path.bytes, &roster, &err) ||
                    (err.message[0] && roster.count == 0),
                "a bad file must give a reason, and let nobody in");
    roster_free(&roster);
}

static void load_stock(const char *program, size_t folder_size)
{
    struct buffer path = {0};
    buffer_print(&path, "%.*sruns.gear", (int)folder_size, program);
    FILE *file = fopen(buffer_text(&path), "r");
    rig_require(file != NULL, "runs.gear must lie beside this program");
    stock_size = fread(stock, 1, sizeof stock, file);
    fclose(file);
    buffer_free(&path);
    rig_send(&rig, stock, stock_size);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) // NOLINT(readability-non-const-parameter)
{
    static const struct {
        const char *name;
        void (*run)(const char *, size_t);
    } TARGETS[] = {{"wire", try_wire},
                   {"request", try_request},
                   {"config", try_config},
                   {"access", try_access}};
    (void)argc;
    const char *program = (*argv)[0], *slash = strrchr(program, '/');
    const char *name = slash ? slash + 1 : program;
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++)
        target = strcmp(TARGETS[i].name, name) == 0 ? TARGETS[i].run : target;
    rig_require(target != NULL, "this program must be named wire, request, config or access");
    buffer_print(&scratch_path, "%s.scratch", program);
    if (target == try_wire || target == try_request)
        rig_open(buffer_text(&scratch_path), &rig);
    if (target == try_request)
        load_stock(program, (size_t)(name - program));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    target(size ? (const char *)bytes : "", size);
    return 0;
}
