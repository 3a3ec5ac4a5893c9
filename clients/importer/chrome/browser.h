/* browser: what Chrome's events mean, whether they came as JSON or as protobuf. A reader adds
 * slices as KIND_CPU with their category, and with `args.label` as the label. */
#ifndef GEAR_BROWSER_H
#define GEAR_BROWSER_H
#include "clients/importer/trace/slices.h"

/* The instants that show frames. Add these as MARK_INSTANT, with `args.layerTreeId` or 0 as the
 * value; no other instant is needed. */
bool browser_wants_instant(struct view name);

/* Only these slices need their label. */
bool browser_is_compilation(struct view name);

/* Notes an address or a title by which --page can choose the process. Secrets are cut out. */
bool browser_add_page(struct trace *trace, uint32_t process, struct view page, struct error *err);

/* Takes one entry of the trace's metadata. It keeps the few that describe the device, and never
 * a command line. */
bool browser_metadata(struct trace *trace, struct view key, struct view value, struct error *err);

/* Call it once all events are in, for any trace. It marks shader compilation, and obeys --process.
 * In a browser's trace it also settles the processes' names, keeps one page with the GPU process
 * (see --page and --all), and finds that page's frames unless the trace has frames already. */
bool browser_interpret(struct trace *trace, struct error *err);

/* The same for a trace that is known not to be a browser's, so that no page is looked for. */
bool browser_interpret_native(struct trace *trace, struct error *err);

#endif
