/* What classic and Metal 4 queues share. */
#include <Block.h>
#include <stdlib.h>

#include "tests/metal/mock/driver.h"

@implementation MockHandlers
- (void)add:(MTLHandler)handler
{
    REQUIRE(handler, "added a handler that is nil");
    blocks = reallocarray(blocks, count + 1, sizeof *blocks);
    blocks[count++] = Block_copy(handler);
}

- (void)callWith:(id)subject
{
    for (size_t i = 0; i < count; i++)
        blocks[i](subject);
}

- (id)copy
{
    MockHandlers *copy = [MockHandlers new];
    for (size_t i = 0; i < count; i++)
        [copy add:blocks[i]];
    return copy;
}

- (void)dealloc
{
    for (size_t i = 0; i < count; i++)
        Block_release(blocks[i]);
    free(blocks);
    [super dealloc];
}
@end

@implementation MockQueue
- (id)init
{
    pthread_mutex_init(&lock, NULL);
    pthread_cond_init(&changed, NULL);
    lane = gpu_next_lane();
    return self;
}

- (uint64_t)nextStart
{
    uint64_t now_ns = gpu_now_ns();
    return now_ns > free_ns ? now_ns : free_ns;
}

- (void)change:(void (^)(void))change
{
    pthread_mutex_lock(&lock);
    change();
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

- (void)waitUntil:(bool (^)(void))ready
{
    pthread_mutex_lock(&lock);
    while (!ready())
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

- (void)dealloc
{
    pthread_cond_destroy(&changed);
    pthread_mutex_destroy(&lock);
    [super dealloc];
}
@end
