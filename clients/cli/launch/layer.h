/* layer: has the Vulkan loader put our layer into a program, and into all that it starts. */
#ifndef GEAR_CLI_LAYER_H
#define GEAR_CLI_LAYER_H
#include "clients/cli/launch/injection.h"

/* Fills *out, which is of kind HOOK_MISSING_LAYER if this installation was built without it. */
bool layer_find(struct hook *out, struct error *err);

/* The program keeps every data folder that it would have had. */
void layer_turn_on(struct environment *environment, const char *data_folder);
void layer_turn_off(struct environment *environment);

bool layer_is_disabled(void); /* by the user's environment, which outranks us */
const char *layer_obstacles(const struct hook *hook);

/* Fails unless the file starts as SPIR-V does. */
bool layer_check_shader(const char *path, struct error *err);

#endif
