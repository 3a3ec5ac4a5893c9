#include "daemon/store/list.h"

#include <stdlib.h>

static void fill_labels(struct db *db, const char *sql, int64_t row, struct labels *out)
{
    *out = (struct labels){0};
    struct rows *rows = db_query(db, sql, ARGS(sql_int(row)));
    struct labelled *item;
    while (db_next(db, rows) && (item = DB_PUSH(db, out->items, out->count)))
        *item = (struct labelled){db_copy_text(db, rows, 0), row_real(rows, 1)};
}

void list_run_states(struct db *db, int64_t run, struct labels *out)
{
    fill_labels(db,
                "SELECT label, sum(share) FROM states WHERE run = ? GROUP BY 1 ORDER BY 2 DESC, 1",
                run, out);
}

void labels_free(struct labels *labels)
{
    for (size_t i = 0; i < labels->count; i++)
        free(labels->items[i].label);
    free(labels->items);
}

static void fill_device(struct db *db, struct device_entry *device)
{
    fill_labels(db, "SELECT label, runs FROM device_states WHERE device = ? ORDER BY 2 DESC, 1",
                device->row, &device->states);
    struct rows *rows = db_query(
        db, "SELECT project, benchmark, runs FROM device_benchmarks WHERE device = ? ORDER BY 1, 2",
        ARGS(sql_int(device->row)));
    struct benchmark_entry *entry;
    while (db_next(db, rows) && (entry = DB_PUSH(db, device->benchmarks, device->benchmark_count)))
        *entry = (struct benchmark_entry){db_copy_text(db, rows, 0), db_copy_text(db, rows, 1),
                                          row_int(rows, 2)};
}

void list_devices(struct db *db, struct device_list *out)
{
    *out = (struct device_list){0};
    struct rows *rows = db_query(
        db,
        "SELECT device, d.gpu, d.machine, sum(runs), (SELECT listed_at_ns FROM runs"
        "  WHERE device IS nullif(b.device, 0) AND status != 'importing' ORDER BY 1 DESC LIMIT 1) "
        "FROM device_benchmarks b LEFT JOIN devices d ON d.id = device "
        "GROUP BY device ORDER BY 5 DESC",
        NULL);
    struct device_entry *device;
    while (db_next(db, rows) && (device = DB_PUSH(db, out->items, out->count))) {
        device->row = row_int(rows, 0);
        device->gpu = db_copy_text(db, rows, 1);
        device->machine = db_copy_text(db, rows, 2);
        device->runs = row_int(rows, 3);
        device->latest_at_ns = row_int(rows, 4);
        fill_device(db, device);
    }
}

void device_list_free(struct device_list *list)
{
    for (struct device_entry *device = list->items; list->count > 0; list->count--, device++) {
        free(device->gpu);
        free(device->machine);
        labels_free(&device->states);
        for (size_t i = 0; i < device->benchmark_count; i++) {
            free(device->benchmarks[i].project);
            free(device->benchmarks[i].benchmark);
        }
        free(device->benchmarks);
    }
    free(list->items);
}
