/* selftest: what `samegear doctor` knows of the small Metal program that it records. The program
 * knows nothing of the hook. At its end it prints its own figures, as one line of JSON:
 *
 *     {"total_ns": its command buffers' GPU time, "has_counters": whether encoders can be timed}
 */
#ifndef GEAR_SELFTEST_H
#define GEAR_SELFTEST_H

#define SELFTEST_PROGRAM "samegear-metal-selftest"
#define SELFTEST_ACCOUNT_OPENING "{\"total_ns\":"
#define SELFTEST_BUFFER_LABEL "selftest buffer"
#define SELFTEST_ENCODER_LABEL "selftest encoder" /* one in each buffer */

enum {
    SELFTEST_BUFFERS = 40,
    SELFTEST_NO_DEVICE = 77, /* an exit status */
};

#endif
