/* Records 300 frames of a pretend renderer, and prints the run's id.
 *     cc examples/record.c -Iclients/lib build/libsamegear.a -lzmq -pthread -o record */
#include <samegear.h>
#include <stdio.h>

int main(void)
{
    struct gear_run *run = gear_open(&(struct gear_options){.benchmark = "example"});
    gear_set(run, "gpu", "Pretend GPU");
    gear_set(run, "condition.resolution", "1920x1080");
    gear_series blur = gear_name(run, &(struct gear_series_options){.name = "blur"});

    const int64_t began_ns = gear_now(), frame_ns = 16666667;
    gear_state(run, GEAR_CLOCK_MHZ, began_ns, 1400);
    for (int64_t frame = 0; frame < 300; frame++) {
        /* A real renderer reads these from its GPU's timestamp queries. */
        int64_t start_ns = began_ns + frame * frame_ns, blur_ns = 280000 + frame % 7 * 1000;
        gear_span(run, blur, frame, start_ns, blur_ns);
        gear_frame(run, frame, start_ns, frame_ns);
    }

    struct gear_stats stats;
    printf("%s\n", gear_id(run));
    if (!gear_close(run, &stats)) {
        fprintf(stderr, "not everything was stored: %s\n", stats.error);
        return 1;
    }
    return 0;
}
