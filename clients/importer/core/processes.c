#include "clients/importer/core/processes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* Compositors draw in every recording, and so does the recorder. */
#define SYSTEM_PROGRAMS "dwm.exe|WindowServer|backboardd|Instruments|kernel|kernel_task"

enum {
    MAX_NAME_BYTES = 255,
    MAX_ID_BYTES = 31,
    MAX_LISTED = 8,
};

static struct view without_folders(struct view name)
{
    size_t start = name.size;
    while (start > 0 && name.bytes[start - 1] != '/' && name.bytes[start - 1] != '\\')
        start--;
    return view_after(name, start);
}

static int at_most(size_t size, int limit)
{
    return size < (size_t)limit ? (int)size : limit;
}

bool processes_add(struct processes *processes, struct view name, struct view id, uint32_t *index,
                   struct error *err)
{
    char key[MAX_NAME_BYTES + MAX_ID_BYTES + 2];
    name = without_folders(name);
    int size = snprintf(key, sizeof key, "%.*s%c%.*s", at_most(name.size, MAX_NAME_BYTES),
                        name.bytes, '\0', at_most(id.size, MAX_ID_BYTES), id.bytes);
    if (!dictionary_add(&processes->keys, (struct view){key, (size_t)size}, index, err))
        return false;
    if (*index < processes->count)
        return true;
    if (processes->count == PROCESSES_MAX)
        return error_limit(err, "too many processes; the limit is %d, so record only one",
                           PROCESSES_MAX);
    struct process *added = ARRAY_PUSH(processes->items, processes->count);
    if (!added)
        return error_memory(err);
    added->name = dictionary_key(&processes->keys, *index).bytes;
    added->id = added->name + strlen(added->name) + 1;
    return true;
}

void processes_free(struct processes *processes)
{
    free(processes->items);
    dictionary_free(&processes->keys);
}

typedef bool process_test(const struct process *process, const char *wanted);

static bool has_id(const struct process *process, const char *wanted)
{
    return strcmp(process->id, wanted) == 0;
}

static bool has_name(const struct process *process, const char *wanted)
{
    return strncasecmp(process->name, wanted, strlen(wanted)) == 0 &&
           view_among(view_of(process->name + strlen(wanted)), "|.exe");
}

static bool has_part_of_name(const struct process *process, const char *wanted)
{
    return strspn(wanted, "0123456789") < strlen(wanted) && strcasestr(process->name, wanted);
}

static bool is_application(const struct process *process, const char *wanted)
{
    (void)wanted;
    return (*process->name || *process->id) && !view_among(view_of(process->name), SYSTEM_PROGRAMS);
}

static size_t keep_where(struct processes *processes, process_test *test, const char *wanted)
{
    size_t count = 0;
    for (size_t i = 0; i < processes->count; i++) {
        struct process *process = &processes->items[i];
        process->kept = !test || test(process, wanted);
        count += process->kept;
    }
    return count;
}

static size_t keep_named(struct processes *processes, const char *wanted)
{
    static process_test *const TESTS[] = {has_id, has_name, has_part_of_name};
    size_t count = 0;
    for (size_t i = 0; count == 0 && i < COUNT_OF(TESTS); i++)
        count = keep_where(processes, TESTS[i], wanted);
    return count;
}

/* The busiest of those with that `kept` that come after `last`, in order of count. */
static struct process *next_busiest(const struct processes *processes, bool kept,
                                    const struct process *last)
{
    struct process *best = NULL;
    for (size_t i = 0; i < processes->count; i++) {
        struct process *one = &processes->items[i];
        bool later = !last || one->count < last->count || (one->count == last->count && one > last);
        if (one->kept == kept && later && (!best || one->count > best->count))
            best = one;
    }
    return best;
}

static bool keep_clear_winner(struct processes *processes)
{
    struct process *best = next_busiest(processes, true, NULL);
    int64_t total = 0;
    for (size_t i = 0; i < processes->count; i++)
        total += processes->items[i].kept ? processes->items[i].count : 0;
    if (!best || best->count < 4 * (total - best->count))
        return false;
    for (size_t i = 0; i < processes->count; i++)
        processes->items[i].kept = &processes->items[i] == best;
    return true;
}

static void list(const struct processes *processes, bool kept, const char *counted,
                 struct buffer *out)
{
    const struct process *one = NULL;
    for (int i = 0; (one = next_busiest(processes, kept, one)); i++) {
        if (i == MAX_LISTED) {
            buffer_print(out, " and more");
            return;
        }
        buffer_print(out, "%s%.50s (%s%s%s%s: %" PRId64 ")", i ? ", " : "",
                     *one->name ? one->name : "unnamed", *one->id ? "id " : "", one->id,
                     *one->id ? ", " : "", counted, one->count);
    }
}

static bool refuse(struct processes *processes, const char *wanted, size_t matches,
                   struct process_choice choice, struct error *err)
{
    struct buffer text = {0};
    if (wanted)
        buffer_print(&text, "%s \"%.80s\"",
                     matches ? "several processes match" : "no process matches", wanted);
    else if (choice.target)
        buffer_print(&text, "the recorded process, %.20s, did not use the GPU", choice.target);
    else
        buffer_print(&text, "the recording holds several processes");
    buffer_print(&text, "; keep all with --all, or choose by id or name with --process: ");
    if (!wanted || matches == 0)
        keep_where(processes, NULL, NULL);
    list(processes, true, choice.counted, &text);
    error_input(err, "%s", buffer_text(&text));
    buffer_free(&text);
    return false;
}

static void tell_left_out(const struct processes *processes, struct builder *builder,
                          const char *counted)
{
    struct buffer kept = {0}, others = {0};
    list(processes, true, counted, &kept);
    list(processes, false, counted, &others);
    if (others.size > 0)
        builder_warn(builder, "Kept %s, and left out %s. Choose with --process or --all.",
                     buffer_text(&kept), buffer_text(&others));
    buffer_free(&kept);
    buffer_free(&others);
}

bool processes_choose(struct processes *processes, struct import *import,
                      struct process_choice choice, struct error *err)
{
    const char *wanted = import_setting(import, "process");
    bool all = import_switch(import, "all");
    size_t count;
    if (wanted)
        count = keep_named(processes, wanted);
    else if (choice.target && !all)
        count = keep_where(processes, has_id, choice.target);
    else
        count = keep_where(processes, all || processes->count == 1 ? NULL : is_application, NULL);

    bool settled = count == 1 || (count > 1 && all) ||
                   (count > 1 && choice.busiest_wins && keep_clear_winner(processes));
    if (!settled)
        return refuse(processes, wanted, count, choice, err);
    tell_left_out(processes, import->builder, choice.counted);
    return true;
}
