#include "clients/importer/frames/frame_log.h"

#include <math.h>
#include <stdlib.h>

#include "clients/importer/frames/swap_chains.h"
#include "common/names.h"

bool frame_log_chain(struct frame_log *log, struct view name, struct view id, struct view address,
                     struct swap_chain **out, struct error *err)
{
    struct {
        uint32_t process;
        char address[ADDRESS_BYTES];
    } key = {0};
    uint32_t index;
    address_normalise(address, key.address);
    if (!processes_add(&log->processes, name, id, &key.process, err) ||
        !dictionary_add(&log->chain_keys, DICTIONARY_KEY(key), &index, err))
        return false;
    if (index == FRAME_LOG_MAX_CHAINS)
        return error_limit(err, "too many swap chains; the limit is %d, so record one process",
                           FRAME_LOG_MAX_CHAINS);
    if (index == log->chain_count && !ARRAY_PUSH(log->chains, log->chain_count))
        return error_memory(err);
    *out = &log->chains[index];
    (*out)->process = key.process;
    (*out)->address = dictionary_key(&log->chain_keys, index).bytes + sizeof key.process;
    return true;
}

bool frame_log_frame(struct frame_log *log, struct swap_chain *chain, struct logged_frame **out,
                     struct error *err)
{
    if (log->frame_count++ == FRAME_LOG_MAX_FRAMES)
        return error_limit(err, "too many frames; the limit is %d, so record for a shorter time",
                           FRAME_LOG_MAX_FRAMES);
    struct logged_frame *frame = *out = ARRAY_PUSH(chain->frames, chain->count);
    if (!frame)
        return error_memory(err);
    log->processes.items[chain->process].count++;
    frame->time = NAN;
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
        frame->durations_ns[measure] = DURATION_LOST;
    for (enum sensor sensor = 0; sensor < SENSOR_COUNT; sensor++)
        frame->sensors[sensor] = SENSOR_UNKNOWN;
    return true;
}

enum state_field sensor_field(enum sensor sensor)
{
    static const enum state_field FIELDS[SENSOR_COUNT] = {
        STATE_CLOCK_MHZ, STATE_MEMORY_MHZ, STATE_TEMPERATURE_C, STATE_POWER_W, STATE_THROTTLE,
    };
    return FIELDS[sensor];
}

void frame_log_sense(struct frame_log *log, struct logged_frame *frame, enum sensor sensor,
                     double value)
{
    struct error ignored;
    if (isnan(value) || (value == 0 && sensor != SENSOR_THROTTLE))
        return;
    if (reading_check(&(struct reading){0, TIME_UNKNOWN, value, sensor_field(sensor)}, &ignored))
        frame->sensors[sensor] = (int32_t)lround(1000 * value);
    else
        builder_tally(log->import->builder, "Skipped state readings with impossible values", 1);
}

bool frame_log_describe(struct swap_chain *chain, enum detail detail, struct view value,
                        struct error *err)
{
    enum {
        MAX_DETAIL_BYTES = 256
    };
    if (chain->details[detail] || value.size == 0)
        return true;
    chain->details[detail] =
        strndup(value.bytes, value.size < MAX_DETAIL_BYTES ? value.size : MAX_DETAIL_BYTES);
    return chain->details[detail] || error_memory(err);
}

void swap_chain_free(struct swap_chain *chain)
{
    for (enum detail detail = 0; detail < DETAIL_COUNT; detail++)
        free(chain->details[detail]);
    free(chain->frames);
}

void frame_log_free(struct frame_log *log)
{
    for (size_t i = 0; i < log->chain_count; i++)
        swap_chain_free(&log->chains[i]);
    free(log->chains);
    dictionary_free(&log->chain_keys);
    processes_free(&log->processes);
}
