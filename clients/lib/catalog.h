/* catalog: all that a run says besides its samples: series, fields, shaders and warnings.
 *
 * Each is checked here, so that the daemon never has a reason to refuse it, and is kept until the
 * sender takes it. Saying a thing twice keeps it once, and a field keeps only its latest value, so
 * the run's limits bound the memory. Any thread; each call takes one short lock. */
#ifndef GEAR_CATALOG_H
#define GEAR_CATALOG_H
#include "clients/lib/notes.h"
#include "clients/lib/samegear.h"

struct catalog;

struct catalog *catalog_new(void);          /* NULL when out of memory */
void catalog_free(struct catalog *catalog); /* accepts NULL */

/* As gear_name, gear_set, gear_shader and gear_warn. What they refuse, they complain of. */
gear_series catalog_name(struct catalog *catalog, const struct gear_series_options *options);
void catalog_set(struct catalog *catalog, const char *key, const char *value);
void catalog_shader(struct catalog *catalog, gear_series series,
                    const struct gear_shader_options *options);
void catalog_warn(struct catalog *catalog, const char *text);

/* A warning about the host's use of the library. The first is also kept for the host to read. */
void catalog_complain(struct catalog *catalog, const char *text);
void catalog_first_complaint(struct catalog *catalog, char *out, size_t capacity);

/* What is new since the last call, in an order fit to send. The caller frees it. */
struct notes catalog_take(struct catalog *catalog);

#endif
