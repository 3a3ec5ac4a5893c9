/* buffers: follows a command buffer from its creation to its completion. Any thread. */
#ifndef GEAR_METAL_BUFFERS_H
#define GEAR_METAL_BUFFERS_H
#include "clients/metal/work.h"

/* The app has just made this buffer. */
void buffers_watch(id buffer, id queue, struct queue_record *record);

/* From one of Metal's handlers: records committed work with the times of `timed`, and frees it. */
void buffers_complete(struct work *work, id timed);

#endif
