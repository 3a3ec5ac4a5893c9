/* samegear_metal.h: time a Metal app's command buffers and passes with one call.
 *
 *     gear_metal_attach(Unmanaged.passUnretained(device).toOpaque(), nil)      // Swift
 *     gear_metal_attach((__bridge void *)device, NULL);                        // Objective-C
 *
 * `samegear record -- APP` needs none of this. Any thread may make any call. */
#ifndef SAMEGEAR_METAL_H
#define SAMEGEAR_METAL_H
#include "samegear.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Starts recording the work of an MTLDevice. Call it before making libraries and pipelines, or
 * their passes are timed without their shaders. Further devices join the same run.
 *
 * `options` may be NULL, and counts only in the first call. Its `clock` is ignored.
 * False if `device` is not a device, if no run could be opened, or after gear_metal_finish. */
GEAR_API bool gear_metal_attach(void *device, const struct gear_options *options);

/* As gear_set: a field such as "variant", or a condition such as "condition.resolution". */
GEAR_API void gear_metal_set(const char *key, const char *value);

/* Alternates the app's shaders with the functions of the same names in `source`, as a new run.
 * It waits for the compiler. NULL ends the experiment.
 * If that is impossible it returns false, with the reason in `error`, which may be NULL. */
GEAR_API bool gear_metal_swap(const char *source, char *error, size_t size);

/* Waits up to half a second for committed work, then ends the run and sends or saves the rest.
 * Nothing is recorded afterwards. It is called at exit, which an iOS app never reaches.
 * True if everything was stored. `stats` may be NULL. */
GEAR_API bool gear_metal_finish(struct gear_stats *stats);

#ifdef __cplusplus
}
#endif
#endif
