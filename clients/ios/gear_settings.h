/* The first thing that each of the kit's C files includes. */

/* To send runs live, link libzmq and define this. Without it, each run is saved to a file. */
/* #define SAMEGEAR_ZMQ */

#ifndef _DARWIN_C_SOURCE
#define _DARWIN_C_SOURCE
#endif
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

/* `make ios-kit` adds a prefix for each inner name here, so that none clashes with the app's. */
