#include "clients/hook/probe_rounds.h"

enum {
    CROWDED_READINGS = 32
};

void probe_rounds_name(struct probe_rounds *rounds, const char *gpu, bool own_clock)
{
    for (enum probe_kind kind = 0; kind < PROBE_KINDS; kind++) {
        char name[PROBE_NAME_BYTES];
        probe_name(kind, gpu, name);
        struct gear_series_options series = {
            .name = name, .kind = GEAR_PROBE, .own_clock = own_clock};
        rounds->series[kind] = session_name(rounds->session, &series);
    }
}

static void record(struct probe_rounds *rounds, const struct probe_round *round)
{
    for (enum probe_kind kind = 0; kind < PROBE_KINDS; kind++) {
        struct probe_interval took = round->took[kind];
        bool was_alone = took.duration_ns < 0 || probe_plan_was_alone(&rounds->plan, took);
        session_span(rounds->session, rounds->series[kind], round->frame,
                     took.duration_ns < 0 ? GEAR_NO_START : took.start_ns,
                     was_alone ? took.duration_ns : GEAR_LOST);
        rounds->crowded = was_alone ? 0 : rounds->crowded + 1;
        if (rounds->crowded == CROWDED_READINGS)
            session_warn(rounds->session,
                         "The app's work kept overlapping the probes, so those readings are lost. "
                         "Cap the frame rate to leave the GPU a gap, or compare with --swap.");
    }
}

static void judge(struct probe_rounds *rounds)
{
    for (; rounds->judged < rounds->begun; rounds->judged++) {
        const struct probe_round *round = &rounds->ring[rounds->judged % PROBE_MOST_ROUNDS];
        if (round->awaited || !probe_plan_is_past(&rounds->plan, round->took[PROBE_KINDS - 1]))
            return;
        if (rounds->judged > 0) /* the first use of a pipeline or a buffer runs long */
            record(rounds, round);
    }
}

struct probe_round *probe_rounds_draw(struct probe_rounds *rounds, struct stamp frame, bool can)
{
    if (!probe_plan_draws(&rounds->plan, can && rounds->begun - rounds->judged < PROBE_MOST_ROUNDS))
        return NULL;
    struct probe_round *round = &rounds->ring[rounds->begun++ % PROBE_MOST_ROUNDS];
    *round = (struct probe_round){.frame = frame, .awaited = PROBE_KINDS};
    return round;
}

void probe_rounds_took(struct probe_rounds *rounds, struct probe_round *round, enum probe_kind kind,
                       struct probe_interval took)
{
    round->took[kind] = took;
    if (--round->awaited == 0)
        probe_plan_pay(&rounds->plan, round->took);
    judge(rounds);
}

void probe_rounds_earn(struct probe_rounds *rounds, struct probe_interval work)
{
    probe_plan_earn(&rounds->plan, work);
    judge(rounds);
}
