/* The libFuzzer target for every format of the importer. The program's own name says which.
 * Besides not crashing, an import must write only batches that the daemon would take. */
#include <stdio.h>
#include <stdlib.h>

#include "clients/importer/format.h"
#include "common/batch.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* libFuzzer passes no context. */
static const struct format *format;
static struct batch_reader *reader;

static void require(bool condition, const char *message)
{
    if (condition)
        return;
    fprintf(stderr, "%s\n", message);
    abort();
}

static bool accept_record(void *context, struct record *record, struct error *err)
{
    (void)context, (void)record, (void)err;
    return true;
}

static bool check_batch(void *context, const uint8_t *batch, size_t size)
{
    struct error err = {0};
    require(batch_read(reader, batch, size, accept_record, context, &err), err.message);
    return true;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) // NOLINT(readability-non-const-parameter)
{
    (void)argc;
    const char *slash = strrchr((*argv)[0], '/');
    for (size_t i = 0; format_at(i); i++) {
        if (strcmp(format_at(i)->name, slash ? slash + 1 : (*argv)[0]) == 0)
            format = format_at(i);
    }
    require(format != NULL, "this program must be named for a format");
    reader = batch_reader_new();
    return 0;
}

/* The size picks the settings and the window's step, so that seeds stay ordinary files. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const struct import_setting SETTINGS[] = {
        {"title", "t"},    {"unit", "us"}, {"all", "true"},
        {"process", "1"},  {"page", "a"},  {"into", "0000000000000001"},
        {"slices", "gpu"},
    };
    struct import_request request = {
        .settings = &SETTINGS[size % COUNT_OF(SETTINGS)],
        .setting_count = size % 2,
        .run = 1,
        .sink = check_batch,
    };
    struct input_options source = {
        .memory = {size ? (const char *)bytes : "", size},
        .step_bytes = size % 3 ? 4096 : 7,
    };
    struct error err = {0};
    format->recognises(source.memory);
    require(import_from(&request, &source, format, &err) || err.message[0], "it failed silently");
    return 0;
}
