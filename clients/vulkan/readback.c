#include "clients/vulkan/readback.h"

#include <stdlib.h>
#include <time.h>

#include "clients/vulkan/flight.h"
#include "clients/vulkan/layer.h"
#include "clients/vulkan/mailbox.h"
#include "clients/vulkan/recording.h"
#include "clients/vulkan/steer.h"

enum {
    LAST_WORK_MS = 500
};

#define LOST ((struct probe_interval){GEAR_NO_START, GEAR_LOST})

struct copy {
    struct lease lease;
    bool is_overwritten; /* later in the same submit */
};

struct readback {
    VkCommandPool pool;
    struct mailbox mailbox; /* a ring, with a block's room for each of `copies` */

    /* The device's lock guards these. */
    struct flight *oldest, *newest, *spare;
    size_t flight_count;
    uint64_t copies_begun, copies_read;
    struct copy copies[READBACK_MAX_BLOCKS];
};

static struct copy *copy_at(struct readback *readback, uint64_t number)
{
    return &readback->copies[number % READBACK_MAX_BLOCKS];
}

static size_t place_of(uint64_t number)
{
    return number % READBACK_MAX_BLOCKS * BLOCK_QUERIES;
}

/* ---- Reading, with the device's lock held ---- */

static bool read_ticks(const struct queue *queue, const struct flight *flight, uint32_t query,
                       uint64_t *ticks)
{
    if (flight->has_failed || query == NO_QUERY)
        return false;
    uint64_t number = flight->first_copy + query / BLOCK_QUERIES;
    const struct copy *copy = copy_at(queue->readback, number);
    if (copy->is_overwritten)
        layer_warn("A command buffer ran twice in one submit, so only its last time is known.");
    else if (copy->lease.block->queue != queue)
        layer_warn(
            "A command buffer was in use on two queues at once, so its times there are lost.");
    *ticks = queue->readback->mailbox.ticks[place_of(number) + query % BLOCK_QUERIES];
    return !copy->is_overwritten && copy->lease.block->queue == queue;
}

static struct probe_interval read_interval(const struct queue *queue, const struct flight *flight,
                                           const struct span *span, int64_t now_ns)
{
    struct gpu_clock *clock = &queue->device->clock;
    struct gpu_window window = {queue->timestamp_bits, flight->submitted_ns, now_ns};
    uint64_t begin, end;
    if (!read_ticks(queue, flight, span->begin, &begin) ||
        !read_ticks(queue, flight, span->end, &end))
        return LOST;
    int64_t duration_ns = gpu_clock_duration(clock, window, begin, end);
    if (duration_ns != GEAR_LOST)
        return (struct probe_interval){gpu_clock_time(clock, window, begin), duration_ns};
    layer_warn("Some timestamps ran backwards, or their counter may have gone all the way round, "
               "so those readings count as lost.");
    return LOST;
}

static void record_spans(const struct queue *queue, const struct flight *flight, int64_t now_ns)
{
    const struct span *spans = (const struct span *)flight->spans.bytes;
    for (size_t i = 0; i < flight->spans.size / sizeof *spans; i++) {
        struct probe_interval took = read_interval(queue, flight, &spans[i], now_ns);
        session_span(layer_session(), spans[i].series, flight->stamp, took.start_ns,
                     took.duration_ns);
        if (!spans[i].parent && took.duration_ns != GEAR_LOST)
            steer_gpu_time(queue->device, took);
    }
}

static void finish_errand(const struct queue *queue, const struct flight *flight, int64_t now_ns)
{
    struct probe_interval took[ERRAND_MAX_STEPS];
    for (uint32_t step = 0; step < flight->errand.steps; step++) {
        took[step] = read_interval(queue, flight,
                                   &(struct span){.begin = 2 * step, .end = 2 * step + 1}, now_ns);
        if (took[step].duration_ns == GEAR_LOST)
            took[step].start_ns = 0;
    }
    flight->errand.done(flight->errand.context, took);
}

static void report(const struct queue *queue, const struct flight *flight)
{
    if (flight->errand.steps)
        finish_errand(queue, flight, gear_now());
    else
        record_spans(queue, flight, gear_now());
}

static void retire_oldest(struct queue *queue)
{
    struct readback *readback = queue->readback;
    struct flight *flight = readback->oldest;
    report(queue, flight);
    while (readback->copies_read < flight->end_copy) {
        struct block *block = copy_at(readback, readback->copies_read++)->lease.block;
        block->readers--;
        queries_release(queue->device, block);
    }
    readback->oldest = flight->next;
    flight->next = readback->spare;
    readback->spare = flight;
}

static bool has_landed(const struct device *device, struct flight *flight)
{
    if (flight->has_failed)
        return true;
    VkResult status = device->next.GetFenceStatus(device->handle, flight->fence);
    if ((flight->has_failed = status < 0))
        layer_warn("The device was lost, and with it the last readings.");
    return status != VK_NOT_READY;
}

/* True if nothing is left in flight. */
static bool collect(struct device *device)
{
    bool is_done = true;
    pthread_mutex_lock(&device->lock);
    device_calibrate(device);
    for (size_t i = 0; i < device->queue_count; i++) {
        const struct readback *readback = device->queues[i].readback;
        while (readback && readback->oldest && has_landed(device, readback->oldest))
            retire_oldest(&device->queues[i]);
        is_done &= !readback || !readback->oldest;
    }
    pthread_mutex_unlock(&device->lock);
    return is_done;
}

void readback_collect(struct device *device)
{
    collect(device);
}

void readback_drain(struct device *device)
{
    for (int ms = 0; ms < LAST_WORK_MS; ms++) {
        if (collect(device))
            return;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    layer_warn("Some command buffers had not completed when the run ended, and are left out.");
}

/* ---- Making room, with the device's lock held ---- */

static void free_readback(struct readback *readback, const struct device *device)
{
    if (!readback)
        return;
    for (struct flight *flight = readback->spare, *next; flight; flight = next) {
        next = flight->next;
        flight_free(flight, device);
    }
    device->next.DestroyCommandPool(device->handle, readback->pool, NULL);
    mailbox_close(&readback->mailbox, device);
    free(readback);
}

static struct readback *new_readback(const struct queue *queue)
{
    const VkCommandPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = queue->family,
    };
    const struct device *device = queue->device;
    struct readback *readback = calloc(1, sizeof *readback);
    if (readback &&
        mailbox_open(&readback->mailbox, device, (size_t)READBACK_MAX_BLOCKS * BLOCK_QUERIES) &&
        device->next.CreateCommandPool(device->handle, &info, NULL, &readback->pool) == VK_SUCCESS)
        return readback;
    free_readback(readback, device);
    return NULL;
}

/* A queue keeps its work on a query in order. Two queues do not, and then neither copy holds. */
static void claim(struct queue *queue, const struct flight *flight, struct lease lease)
{
    struct readback *readback = queue->readback;
    struct block *block = lease.block;
    if (!block->readers)
        block->queue = queue;
    else if (block->queue != queue)
        block->queue = NULL;
    else if (block->last_copy >= flight->first_copy)
        copy_at(readback, block->last_copy)->is_overwritten = true;
    block->readers++;
    block->holders++;
    block->last_copy = readback->copies_begun++;
    *copy_at(readback, block->last_copy) = (struct copy){.lease = lease};
}

static struct flight *take_flight(struct queue *queue, const struct lease *leases, size_t count)
{
    struct readback *readback = queue->readback ? queue->readback : new_readback(queue);
    if (!(queue->readback = readback) ||
        readback->copies_begun - readback->copies_read + count > READBACK_MAX_BLOCKS)
        return NULL;
    if (!readback->spare && readback->flight_count < READBACK_MAX_SUBMITS) {
        readback->spare = flight_new(queue->device, readback->pool);
        readback->flight_count += readback->spare != NULL;
    }
    struct flight *flight = readback->spare;
    if (!flight)
        return NULL;
    readback->spare = flight->next;
    flight->errand = (struct errand){0};
    flight->submitted_ns = gear_now();
    flight->first_copy = readback->copies_begun;
    for (size_t i = 0; i < count; i++)
        claim(queue, flight, leases[i]);
    flight->end_copy = readback->copies_begun;
    return flight;
}

/* ---- Submitting ---- */

static void record_copies(const struct queue *queue, const struct flight *flight)
{
    for (uint64_t number = flight->first_copy; number < flight->end_copy; number++) {
        const struct lease *lease = &copy_at(queue->readback, number)->lease;
        queue->device->next.CmdCopyQueryPoolResults(
            flight->commands, lease->block->pool, lease->block->first, lease->used,
            queue->readback->mailbox.buffer, place_of(number) * sizeof(uint64_t), sizeof(uint64_t),
            VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    }
}

/* Even a flight that failed waits its turn, since the ring is freed in order. */
static void launch(struct queue *queue, struct flight *flight, bool has_begun)
{
    struct readback *readback = queue->readback;
    if (has_begun)
        record_copies(queue, flight);
    flight->has_failed = !has_begun || !flight_submit(flight, queue);
    flight->next = NULL;
    if (flight->has_failed)
        layer_warn("A submit failed, so its readings count as lost.");
    pthread_mutex_lock(&queue->device->lock);
    *(readback->oldest ? &readback->newest->next : &readback->oldest) = flight;
    readback->newest = flight;
    pthread_mutex_unlock(&queue->device->lock);
}

struct flight *readback_prepare(struct queue *queue)
{
    struct outline *outline = &queue->outline;
    if (!outline->spans.size)
        return NULL;
    struct flight *flight = NULL;
    pthread_mutex_lock(&queue->device->lock);
    if (!outline->spans.failed && !outline->leases.failed)
        flight = take_flight(queue, (const struct lease *)outline->leases.bytes,
                             outline->leases.size / sizeof(struct lease));
    pthread_mutex_unlock(&queue->device->lock);
    if (!flight) {
        layer_warn("Too much work was in flight for the layer to follow, or memory ran out, so "
                   "some readings count as lost.");
        report(queue, &(struct flight){
                          .has_failed = true, .stamp = outline->stamp, .spans = outline->spans});
        return NULL;
    }
    struct buffer spare = flight->spans;
    flight->spans = outline->spans;
    flight->stamp = outline->stamp;
    outline->spans = spare;
    return flight;
}

void readback_follow(struct queue *queue, struct flight *flight, bool was_submitted)
{
    if (flight)
        launch(queue, flight, was_submitted && flight_begin(flight, queue->device));
}

static void keep_apart(const struct device *device, VkCommandBuffer commands)
{
    device->next.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 0,
                                    NULL);
}

static void record_errand(const struct device *device, VkCommandBuffer commands,
                          const struct errand *errand, const struct block *block)
{
    const VkPipelineStageFlagBits stage = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;
    device->next.CmdResetQueryPool(commands, block->pool, block->first, BLOCK_QUERIES);
    for (uint32_t step = 0; step < errand->steps; step++) {
        if (errand->prepare)
            errand->prepare(errand->context, commands, step);
        keep_apart(device, commands);
        device->next.CmdWriteTimestamp(commands, stage, block->pool, block->first + 2 * step);
        errand->record(errand->context, commands, step);
        device->next.CmdWriteTimestamp(commands, stage, block->pool, block->first + 2 * step + 1);
    }
    keep_apart(device, commands);
}

void readback_run(struct queue *queue, const struct errand *errand)
{
    struct device *device = queue->device;
    pthread_mutex_lock(&device->lock);
    struct lease lease = {queue->timestamp_bits ? queries_take(device) : NULL, 2 * errand->steps};
    struct flight *flight = lease.block ? take_flight(queue, &lease, 1) : NULL;
    if (lease.block)
        queries_release(device, lease.block);
    if (!flight)
        report(queue, &(struct flight){.has_failed = true, .errand = *errand});
    pthread_mutex_unlock(&device->lock);
    if (!flight)
        return;
    flight->errand = *errand;
    bool has_begun = flight_begin(flight, device);
    if (has_begun)
        record_errand(device, flight->commands, errand, lease.block);
    launch(queue, flight, has_begun);
}

void readback_free(struct queue *queue)
{
    free_readback(queue->readback, queue->device);
}
