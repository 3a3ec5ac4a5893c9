/* driver: the text of driver.js, which the build compiles in. */
#ifndef GEAR_DRIVER_H
#define GEAR_DRIVER_H

extern const unsigned char BROWSER_DRIVER[]; /* ends with NUL */

#endif
