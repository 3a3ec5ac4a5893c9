/* Drawables, on a 60 Hz display. */
#include "common/units.h"
#include "tests/metal/mock/driver.h"

enum {
    REFRESH_NS = 16666667
};

static uint64_t next_refresh_ns(void)
{
    return (gpu_now_ns() / REFRESH_NS + 1) * REFRESH_NS;
}

@interface CAMetalDrawable : NSObject <MTLDrawable> {
  @public
    NSUInteger number;
    MockHandlers *handlers;
    uint64_t due_ns;
    atomic_int presented;
    atomic_bool shown;
}
@end

@implementation CAMetalDrawable
- (void)present
{
    REQUIRE(presented++ == 0, "presented a drawable twice");
    gpu_later(0, ^{
      shown = true;
      [handlers callWith:self];
    });
}

- (void)presentAtTime:(double)time
{
    [self present];
}

- (void)presentAfterMinimumDuration:(double)duration
{
    [self present];
}

- (void)addPresentedHandler:(MTLHandler)handler
{
    REQUIRE(!presented, "Presented handler provided after present call");
    [handlers add:handler];
}

- (double)presentedTime
{
    return shown ? (double)due_ns / NS_PER_S : 0;
}

- (NSUInteger)drawableID
{
    return number;
}

- (void)dealloc
{
    [handlers release];
    [super dealloc];
}
@end

@implementation CAMetalLayer
@synthesize device;

- (id)nextDrawable
{
    gpu_reach(next_refresh_ns());
    CAMetalDrawable *drawable = [CAMetalDrawable new];
    drawable->number = drawables++;
    drawable->handlers = [MockHandlers new];
    drawable->due_ns = next_refresh_ns();
    return [drawable autorelease];
}

- (void)dealloc
{
    [device release];
    [super dealloc];
}
@end
