/* Libraries and functions, as the device's compiler sees them. */
#ifndef MOCK_LIBRARY_H
#define MOCK_LIBRARY_H
#include "tests/metal/mock/driver.h"

enum {
    MOST_FUNCTIONS = 32
};

struct declaration {
    char name[64];
    NSUInteger type;
    struct behaviour behaviour;
};

@interface _MTLFunctionInternal : _MTLObjectWithLabel <MTLFunction> {
  @public
    NSString *name;
    NSUInteger type;
    struct behaviour behaviour;
}
@end

@interface _MTLLibrary : _MTLObjectWithLabel <MTLLibrary> {
    struct declaration declarations[MOST_FUNCTIONS];
    size_t count;
}
- (void)doubleCosts;
+ (id)newWithText:(const char *)text length:(size_t)length error:(NSError **)error;
@end

/* Takes over `result`, and lends it to the handler on another thread. */
void mock_deliver(id result, NSError *error, MTLResultHandler handler);

#endif
