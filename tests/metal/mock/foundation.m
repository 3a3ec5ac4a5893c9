/* Foundation's values, and what it says of the machine. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/metal/mock/gpu.h"

enum {
    MOST_FILE_BYTES = 1 << 16
};

@implementation NSString
+ (id)stringWithUTF8String:(const char *)bytes
{
    return [[[self alloc] initWithUTF8String:bytes] autorelease];
}

- (id)initWithUTF8String:(const char *)bytes
{
    REQUIRE(bytes, "made a string from NULL");
    text = strdup(bytes);
    size = (unsigned)strlen(bytes);
    return self;
}

- (void)dealloc
{
    free(text);
    [super dealloc];
}

- (const char *)UTF8String
{
    return text;
}

- (NSUInteger)length
{
    return size;
}

- (BOOL)isEqualToString:(NSString *)other
{
    return other && strcmp(text, [other UTF8String]) == 0;
}

- (id)copy
{
    return [self retain];
}
@end

@implementation NSConstantString
- (id)retain
{
    return self;
}

- (void)release
{
}
@end

@implementation NSArray
+ (id)arrayWithObjects:(const id *)objects count:(NSUInteger)length
{
    NSArray *array = [self new];
    array->items = calloc(length + 1, sizeof(id));
    for (; array->count < length; array->count++)
        array->items[array->count] = [objects[array->count] retain];
    return [array autorelease];
}

- (void)dealloc
{
    for (NSUInteger i = 0; i < count; i++)
        [items[i] release];
    free(items);
    [super dealloc];
}

- (NSUInteger)count
{
    return count;
}

- (id)objectAtIndex:(NSUInteger)index
{
    REQUIRE(index < count, "index %lu is beyond an array of %lu", index, count);
    return items[index];
}

- (id)objectAtIndexedSubscript:(NSUInteger)index
{
    return [self objectAtIndex:index];
}
@end

@implementation NSData
+ (id)dataWithBytes:(const void *)source length:(NSUInteger)size
{
    NSData *data = [self new];
    data->bytes = memcpy(malloc(size), source, size);
    data->length = size;
    return [data autorelease];
}

+ (id)dataWithContentsOfFile:(NSString *)path
{
    FILE *file = fopen([path UTF8String], "rb");
    if (!file)
        return nil;
    char content[MOST_FILE_BYTES];
    size_t size = fread(content, 1, sizeof content, file);
    fclose(file);
    REQUIRE(size < sizeof content, "%s is too large", [path UTF8String]);
    return [self dataWithBytes:content length:size];
}

- (void)dealloc
{
    free(bytes);
    [super dealloc];
}

- (const void *)bytes
{
    return bytes;
}

- (NSUInteger)length
{
    return length;
}
@end

dispatch_data_t dispatch_data_create_map(dispatch_data_t data, const void **bytes, size_t *size)
{
    *bytes = [data bytes];
    *size = [data length];
    return [data retain];
}

void dispatch_release(id object)
{
    [object release];
}

@implementation NSError
@synthesize code, localizedDescription;

- (void)dealloc
{
    [localizedDescription release];
    [super dealloc];
}
@end

id mock_fail(NSError **error, NSInteger code, const char *text)
{
    if (error) {
        *error = [[NSError new] autorelease];
        [*error setCode:code];
        [*error setLocalizedDescription:[NSString stringWithUTF8String:text]];
    }
    return nil;
}

@implementation NSURL
@synthesize path;

+ (id)fileURLWithPath:(NSString *)file
{
    NSURL *url = [self new];
    url.path = file;
    return [url autorelease];
}

- (void)dealloc
{
    [path release];
    [super dealloc];
}
@end

@implementation NSProcessInfo
+ (id)processInfo
{
    return [[self new] autorelease];
}

- (NSInteger)thermalState
{
    return (NSInteger)mock_setting("MOCK_METAL_THERMAL", 0);
}

- (BOOL)isLowPowerModeEnabled
{
    return mock_setting("MOCK_METAL_LOW_POWER", 0) != 0;
}

- (NSString *)operatingSystemVersionString
{
    return @"Version 26.0 (Build 25A000)";
}
@end
