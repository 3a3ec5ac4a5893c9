/* The part of Foundation that Metal programs and the hook use, on GCC's Objective-C runtime.
 *
 * Reference counts are real. These abort: a message to a released object, an unknown selector,
 * and an autorelease on a thread that has no pool. */
#ifndef MOCK_FOUNDATION_H
#define MOCK_FOUNDATION_H
#include <objc/runtime.h>
#include <stdint.h>
#include <time.h>

typedef unsigned long NSUInteger;
typedef long NSInteger;
typedef struct {
    NSUInteger location, length;
} NSRange;

@protocol NSObject
- (id)retain;
- (void)release;
- (id)autorelease;
- (NSUInteger)retainCount;
- (BOOL)isEqual:(id)other;
- (Class)class;
- (BOOL)isKindOfClass:(Class)ancestor;
- (BOOL)respondsToSelector:(SEL)selector;
@end

__attribute__((objc_root_class))
@interface NSObject<NSObject> {
    Class ownClass;
}
+ (id)alloc;
+ (id)new;
+ (Class)class;
- (id)init;
- (void)dealloc;
@end

@interface NSAutoreleasePool : NSObject {
    void *token;
}
- (void)drain;
@end

@interface NSString : NSObject {
    char *text;
    unsigned size;
}
+ (id)stringWithUTF8String:(const char *)bytes;
- (id)initWithUTF8String:(const char *)bytes;
- (const char *)UTF8String;
- (NSUInteger)length;
- (BOOL)isEqualToString:(NSString *)other;
- (id)copy;
@end

@interface NSConstantString : NSString
@end

@interface NSArray : NSObject {
    id *items;
    NSUInteger count;
}
+ (id)arrayWithObjects:(const id *)objects count:(NSUInteger)length;
- (NSUInteger)count;
- (id)objectAtIndex:(NSUInteger)index;
- (id)objectAtIndexedSubscript:(NSUInteger)index;
@end

@interface NSData : NSObject {
    void *bytes;
    NSUInteger length;
}
+ (id)dataWithBytes:(const void *)source length:(NSUInteger)size;
+ (id)dataWithContentsOfFile:(NSString *)path;
- (const void *)bytes;
- (NSUInteger)length;
@end

@interface NSError : NSObject {
    NSInteger code;
    NSString *localizedDescription;
}
@property(nonatomic) NSInteger code;
@property(nonatomic, copy) NSString *localizedDescription;
@end

@interface NSURL : NSObject {
    NSString *path;
}
+ (id)fileURLWithPath:(NSString *)file;
@property(nonatomic, copy) NSString *path;
@end

@interface NSProcessInfo : NSObject
+ (id)processInfo;
- (NSInteger)thermalState;
- (BOOL)isLowPowerModeEnabled;
- (NSString *)operatingSystemVersionString;
@end

void *objc_autoreleasePoolPush(void);
void objc_autoreleasePoolPop(void *token);

typedef NSData *dispatch_data_t;
dispatch_data_t dispatch_data_create_map(dispatch_data_t data, const void **bytes, size_t *size);
void dispatch_release(id object);

/* The virtual clock, whichever one is asked for. Like CLOCK_UPTIME_RAW, it is not
 * CLOCK_MONOTONIC. */
uint64_t clock_gettime_nsec_np(clockid_t clock);

#endif
