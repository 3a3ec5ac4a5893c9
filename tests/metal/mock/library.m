/* Libraries and functions. "Compiling" reads the comments that gpu.h describes. */
#include "tests/metal/mock/library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/units.h"

enum {
    COMPILE_FAILURE = 3,
    FUNCTION_NOT_FOUND = 5
};

@implementation _MTLFunctionInternal
- (NSString *)name
{
    return name;
}

/* An array stands for the dictionary, which the mock's Foundation lacks. */
- (id)functionConstantsDictionary
{
    return [NSArray arrayWithObjects:(id *)&name count:behaviour.has_constants];
}

- (NSUInteger)functionType
{
    return type;
}

- (void)dealloc
{
    [name release];
    [super dealloc];
}
@end

static bool read_declaration(const char *line, struct declaration *out)
{
    static const char *const KEYWORDS[] = {"vertex", "fragment", "kernel"};
    char keyword[16];
    if (sscanf(line, "%15s %*s %63[A-Za-z0-9_]", keyword, out->name) != 2)
        return false;
    for (NSUInteger i = 0; i < 3; i++) {
        if (strcmp(keyword, KEYWORDS[i]) == 0)
            out->type = MTLFunctionTypeVertex + i;
    }
    return out->type != 0;
}

@implementation _MTLLibrary
- (BOOL)readLine:(const char *)line number:(int)number error:(NSError **)error
{
    if (strncmp(line, "#error", strlen("#error")) == 0) {
        char text[256];
        snprintf(text, sizeof text, "program_source:%d:2: error:%s\n%s", number,
                 line + strlen("#error"), line);
        return mock_fail(error, COMPILE_FAILURE, text) != nil;
    }
    REQUIRE(count < MOST_FUNCTIONS, "a library has too many functions");
    struct declaration *next = &declarations[count];
    const char *cost = strstr(line, "// cost:");
    if (cost)
        next->behaviour.cost_ns = (uint64_t)(strtod(cost + strlen("// cost:"), NULL) * NS_PER_US);
    next->behaviour.faults |= strstr(line, "// fault") != NULL;
    next->behaviour.is_narrow |= strstr(line, "// narrow") != NULL;
    next->behaviour.has_constants |= strstr(line, "// constants") != NULL;
    count += read_declaration(line, next);
    return YES;
}

+ (id)newWithText:(const char *)text length:(size_t)length error:(NSError **)error
{
    _MTLLibrary *library = [self new];
    char *copy = strndup(text, length), *rest = copy;
    for (int number = 1; library && rest; number++) {
        if (![library readLine:strsep(&rest, "\n") number:number error:error]) {
            [library release];
            library = nil;
        }
    }
    free(copy);
    return library;
}

- (void)doubleCosts
{
    for (size_t i = 0; i < count; i++)
        declarations[i].behaviour.cost_ns *= 2;
}

- (NSArray *)functionNames
{
    id names[MOST_FUNCTIONS];
    for (size_t i = 0; i < count; i++)
        names[i] = [NSString stringWithUTF8String:declarations[i].name];
    return [NSArray arrayWithObjects:names count:count];
}

- (id)newFunctionWithName:(NSString *)name
{
    return [self newFunctionWithName:name constantValues:nil error:NULL];
}

- (id)newFunctionWithName:(NSString *)name constantValues:(id)values error:(NSError **)error
{
    mock_expect(name, "NSString");
    for (const struct declaration *found = declarations; found < declarations + count; found++) {
        if (strcmp(found->name, [name UTF8String]) != 0)
            continue;
        _MTLFunctionInternal *function = [_MTLFunctionInternal new];
        function->name = [name copy];
        function->type = found->type;
        function->behaviour = found->behaviour;
        if (values)
            function->behaviour.constant = ((MTLFunctionConstantValues *)values)->first;
        return function;
    }
    return mock_fail(error, FUNCTION_NOT_FOUND, "Function was not found in the library");
}

- (void)newFunctionWithName:(NSString *)name
             constantValues:(id)values
          completionHandler:(MTLResultHandler)handler
{
    NSError *error = nil;
    id function = [self newFunctionWithName:name constantValues:values error:&error];
    mock_deliver(function, error, handler);
}

- (id)newFunctionWithDescriptor:(id)descriptor error:(NSError **)error
{
    MTLFunctionDescriptor *wanted = mock_expect(descriptor, "MTLFunctionDescriptor");
    return [self newFunctionWithName:wanted.name constantValues:wanted.constantValues error:error];
}

- (void)newFunctionWithDescriptor:(id)descriptor completionHandler:(MTLResultHandler)handler
{
    NSError *error = nil;
    id function = [self newFunctionWithDescriptor:descriptor error:&error];
    mock_deliver(function, error, handler);
}
@end

void mock_deliver(id result, NSError *error, MTLResultHandler handler)
{
    gpu_later(0, ^{
      handler(result, error);
    });
    [result release];
}
