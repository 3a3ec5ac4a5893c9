/* Encoded work: its checks, its place in time, and what it leaves behind. */
#include <stdlib.h>
#include <string.h>

#include "tests/metal/mock/driver.h"

enum {
    PAGE_FAULT = 3
};

struct use {
    struct use *next;
    id object;
    bool retained;
};

static void check_indices(const NSUInteger *indices, unsigned count, NSUInteger limit)
{
    for (unsigned i = 0; i < count; i++) {
        if (indices[i] == MTLCounterDontSample)
            continue;
        REQUIRE(gpu_samples_stages(), "this GPU cannot sample at stage boundaries");
        REQUIRE(indices[i] < limit, "sample index %lu is beyond %lu", indices[i], limit);
        for (unsigned j = 0; j < i; j++)
            REQUIRE(indices[j] != indices[i], "sample index %lu is used twice", indices[i]);
    }
}

static void write_samples(const struct pass *pass, bool failed)
{
    for (int slot = 0; slot < MOCK_ATTACHMENTS; slot++) {
        AGXMTLCounterSampleBuffer *buffer = pass->sampling[slot].buffer;
        for (unsigned i = 0; buffer && i < 2 * pass->stage_count; i++) {
            NSUInteger index = pass->sampling[slot].indices[i];
            if (index != MTLCounterDontSample)
                buffer->samples[index] = failed ? MTLCounterErrorValue : pass->stamps[i];
        }
    }
}

static uint64_t run_stage(struct pass *pass, size_t stage, uint64_t start_ns)
{
    pass->stamps[2 * stage] = start_ns;
    return pass->stamps[2 * stage + 1] = start_ns + gpu_duration_ns(pass->cost_ns[stage], start_ns);
}

@implementation MockWork
- (id)init
{
    pthread_mutex_init(&lock, NULL);
    return self;
}

- (void)pin:(id)object retaining:(bool)retained
{
    struct use *use = malloc(sizeof *use);
    mock_pin(retained ? [object retain] : object, 1);
    pthread_mutex_lock(&lock);
    *use = (struct use){uses, object, retained};
    uses = use;
    pthread_mutex_unlock(&lock);
}

- (void)use:(id)object
{
    [self pin:object retaining:retains];
}

- (void)dropUses
{
    while (uses) {
        struct use *use = uses;
        uses = use->next;
        mock_pin(use->object, -1);
        if (use->retained)
            [use->object release];
        free(use);
    }
}

- (struct pass *)beginPass:(MockPassDescriptor *)descriptor stages:(unsigned)count
{
    REQUIRE(!closed, "encoded into a command buffer that is already committed");
    REQUIRE(!encoding, "A command encoder is already encoding to this command buffer");
    encoding = true;
    struct pass *pass = calloc(1, sizeof *pass);
    pass->stage_count = count;
    *(last ? &last->next : &first) = pass;
    last = pass;

    for (int i = 0; descriptor->attachments && i < MOCK_ATTACHMENTS; i++) {
        MockSampleAttachment *slot = descriptor->attachments->slots[i];
        if (!slot || !slot->sampleBuffer)
            continue;
        pass->sampling[i].buffer = mock_expect(slot->sampleBuffer, "AGXMTLCounterSampleBuffer");
        check_indices(slot->indices, 2 * count, pass->sampling[i].buffer->sampleCount);
        memcpy(pass->sampling[i].indices, slot->indices, sizeof slot->indices);
        [self pin:slot->sampleBuffer retaining:false]; /* its owner must keep it alive */
    }
    return pass;
}

- (uint64_t)scheduleAt:(uint64_t)start_ns
{
    uint64_t end_ns = start_ns + gpu_duration_ns(gpu_overhead_ns(), start_ns);
    uint64_t vertex_free_ns = end_ns;
    for (struct pass *pass = first; pass; pass = pass->next) {
        if (!pass->has_work)
            continue;
        if (pass->stage_count == 1) {
            end_ns = vertex_free_ns = run_stage(pass, 0, end_ns);
            continue;
        }
        vertex_free_ns = run_stage(pass, 0, vertex_free_ns);
        end_ns = run_stage(pass, 1, vertex_free_ns > end_ns ? vertex_free_ns : end_ns);
    }
    return end_ns;
}

- (NSError *)finish
{
    bool failed = false;
    for (struct pass *pass = first; pass; pass = pass->next) {
        failed |= pass->faults;
        if (pass->has_work && !gpu_samples_zeros())
            write_samples(pass, failed);
        if (pass->output && !failed)
            *(_Atomic uint64_t *)pass->output->contents += pass->cost_ns[0];
    }
    [self dropUses];
    NSError *error = nil;
    if (failed)
        mock_fail(&error, PAGE_FAULT, "Caused GPU Address Fault Error");
    return error;
}

- (void)dealloc
{
    [self dropUses];
    while (first) {
        struct pass *pass = first;
        first = pass->next;
        free(pass);
    }
    pthread_mutex_destroy(&lock);
    [super dealloc];
}
@end
