#include "daemon/analysis/states.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/analysis/profile/state_label.h"

#define SAME_SPEED 0.05 /* as a logarithm; neighbours with one label stay apart beyond it */
#define FLAT 4.0        /* a step this many times the spread around it is no changing scene */

struct cuts {
    int64_t places[STATES_MAX_STRETCHES + 1]; /* ascending, with both ends of the axis */
    size_t count;
    bool in_time;   /* the axis is the readings' */
    bool in_frames; /* the axis is the timeline's */
};

static struct cuts cuts_over(struct window window, bool in_time, bool in_frames)
{
    return (struct cuts){{window.from, window.to}, 2, in_time, in_frames};
}

static int64_t finest_cut(const struct cuts *cuts)
{
    return (cuts->places[cuts->count - 1] - cuts->places[0]) / STATES_MAX_STRETCHES + 1;
}

/* Better evidence cuts first, and a later cut close to one of those is the same change. */
static void cut_at(struct cuts *cuts, int64_t place, int64_t room)
{
    size_t at = count_below(cuts->places, cuts->count, place);
    room = most_of(room, finest_cut(cuts));
    if (at == 0 || at == cuts->count || place - cuts->places[at - 1] < room ||
        cuts->places[at] - place < room)
        return;
    memmove(cuts->places + at + 1, cuts->places + at, (cuts->count++ - at) * sizeof place);
    cuts->places[at] = place;
}

static void cut_by_curve(struct cuts *cuts, const struct curve *curve, int64_t shortest)
{
    struct plateaus plateaus;
    plateaus_find(curve, shortest, &plateaus);
    for (size_t i = 1; i < plateaus.count; i++)
        cut_at(cuts, plateaus.items[i].window.from, shortest / 2);
}

/* Unknown is a value too, unlike any other. */
static void cut_by_field(struct cuts *cuts, const struct signals *signals, enum state_field field)
{
    struct curve curve = signals->readings[field];
    bool clock = field == STATE_CLOCK_MHZ || field == STATE_MEMORY_MHZ;
    for (size_t i = 0; i < curve.count; i++) {
        double value = curve.values[i];
        curve.values[i] = isnan(value) ? -1 : clock ? log(fmax(value, 1)) : value;
    }
    bool settling = clock && cuts->in_frames;
    cut_by_curve(cuts, &curve, settling ? plateaus_shortest(signals->timeline) : finest_cut(cuts));
}

static void cut_by_readings(struct cuts *cuts, const struct signals *signals, bool with_clock)
{
    static const enum state_field FIELDS[] = {STATE_LOCKED, STATE_LEVEL, STATE_LOW_POWER,
                                              STATE_THERMAL, STATE_MEMORY_MHZ};
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        cut_by_field(cuts, signals, FIELDS[i]);
    if (with_clock)
        cut_by_field(cuts, signals, STATE_CLOCK_MHZ);
}

static bool steps_between_flats(const struct curve *curve, int64_t shortest)
{
    struct plateaus plateaus;
    plateaus_find(curve, shortest, &plateaus);
    for (const struct plateau *one = plateaus.items; one + 1 < plateaus.items + plateaus.count;
         one++)
        if (fabs(one[1].level - one->level) < FLAT * fmin(one->spread, one[1].spread))
            return false;
    return true;
}

/* Returns the curve that it cut by, or NULL. */
static const struct curve *cut_by_timings(struct cuts *cuts, const struct signals *signals)
{
    struct pattern pattern;
    const struct series_curve *work = signals_moving_work(signals, &pattern);
    int64_t shortest = plateaus_shortest(signals->timeline);
    if (!work)
        return NULL;
    if (pattern.shape == SHAPE_OSCILLATION) {
        if (steps_between_flats(&work->curve, shortest))
            cut_by_curve(cuts, &work->curve, shortest);
        return &work->curve;
    }
    struct window moving = pattern.moving;
    int64_t middle = moving.from + (moving.to - moving.from) / 2;
    size_t before = cuts->count;
    if (pattern.shape != SHAPE_STEP)
        cut_at(cuts, moving.to, shortest);
    if (pattern.shape == SHAPE_SLIDE)
        cut_at(cuts, moving.from, shortest);
    if (cuts->count == before)
        cut_at(cuts, middle, shortest / 2);
    return &work->curve;
}

/* A probe of a few coarse ticks cannot place a change as well as clock readings can. */
static bool has_fine_probe(const struct signals *signals)
{
    for (size_t i = 0; i < signals->probe_count; i++)
        if (signals->probes[i].curve.count > 1 &&
            signals->probes[i].curve.least_noise <= LEAST_SPEED_CHANGE)
            return true;
    return false;
}

static enum state_source source_of(const struct signals *signals)
{
    bool clock = signals->readings[STATE_CLOCK_MHZ].count > 0, any = false;
    for (int field = 0; field < STATE_FIELD_COUNT; field++)
        any |= field != STATE_LOCKED && signals->readings[field].count > 0;
    if (state_is_locked(signals, signals->reading_window))
        return SOURCE_LOCKED;
    if (has_fine_probe(signals) || (signals->probe_count > 0 && !clock))
        return SOURCE_PROBE;
    return any ? SOURCE_READINGS : SOURCE_TIMINGS;
}

static bool needs_timings(const struct signals *signals)
{
    return source_of(signals) >= SOURCE_READINGS && signals->readings[STATE_CLOCK_MHZ].count == 0;
}

struct cutter {
    const struct signals *signals;
    struct cuts cuts;
    const struct curve *cost; /* of fixed work, where a probe or the timings give the speed */
};

static void cut(struct cutter *cutter)
{
    const struct signals *signals = cutter->signals;
    const struct timeline *timeline = signals->timeline;
    bool timed = timeline_is_timed(timeline), by_probe = source_of(signals) == SOURCE_PROBE;
    struct cuts *cuts = &cutter->cuts;
    *cuts = cuts_over(signals->reading_window, true, timed);
    cut_by_readings(cuts, signals, !by_probe || !timed);
    bool readings_alone = timeline->count == 0 && signals->run->reading_count > 0;
    if (!timed && (cuts->count > 2 || readings_alone))
        return;
    if (!timed)
        *cuts = cuts_over((struct window){0, most_of(timeline->to, 1)}, false, true);

    for (size_t i = 0; by_probe && i < signals->probe_count; i++) {
        size_t before = cuts->count;
        cut_by_curve(cuts, &signals->probes[i].curve, plateaus_shortest(timeline));
        if (i == 0 || (before == 2 && cuts->count > 2))
            cutter->cost = &signals->probes[i].curve;
    }
    if (needs_timings(signals))
        cutter->cost = cut_by_timings(cuts, signals);
}

/* Its speed is not yet relative to the fastest. */
static struct stretch stretch_over(const struct cutter *cutter, struct window window)
{
    const struct signals *signals = cutter->signals;
    const struct timeline *timeline = signals->timeline;
    const struct cuts *cuts = &cutter->cuts;
    int64_t from = cuts->places[0], to = cuts->places[cuts->count - 1];
    struct window readings = cuts->in_time ? window : signals->reading_window;
    struct window samples = cuts->in_frames ? window : (struct window){0, timeline->to};
    struct stretch out = {
        .start_ns = cuts->in_time ? window.from : TIME_UNKNOWN,
        .end_ns = cuts->in_time ? window.to : TIME_UNKNOWN,
        .first_frame = FRAME_NONE,
        .end_frame = FRAME_NONE,
        .share = (double)(window.to - window.from) / (double)(to - from),
        .speed = cutter->cost ? exp(-curve_quantile(cutter->cost, samples, 0.5))
                              : curve_quantile(&signals->readings[STATE_CLOCK_MHZ], readings, 0.5),
    };
    if (cuts->in_frames) {
        out.first_frame = timeline_frame_from(timeline, window.from);
        out.end_frame = timeline_frame_from(timeline, window.to == to ? INT64_MAX : window.to);
    }
    state_label(signals, readings, samples, out.label, sizeof out.label);
    return out;
}

static bool same_state(const struct stretch *a, const struct stretch *b)
{
    return strcmp(a->label, b->label) == 0 && !(fabs(log(a->speed / b->speed)) >= SAME_SPEED);
}

static void describe(const struct cutter *cutter, struct states *out)
{
    const int64_t *places = cutter->cuts.places;
    int64_t starts[STATES_MAX_STRETCHES];
    struct stretch *all = out->stretches;
    for (size_t i = 0; i + 1 < cutter->cuts.count; i++) {
        size_t last = out->count;
        starts[last] = places[i];
        all[last] = stretch_over(cutter, (struct window){places[i], places[i + 1]});
        for (; last > 0 && same_state(&all[last - 1], &all[last]); last--)
            all[last - 1] = stretch_over(cutter, (struct window){starts[last - 1], places[i + 1]});
        out->count = last + 1;
    }
    double fastest = NAN;
    for (size_t i = 0; i < out->count; i++)
        fastest = fmax(fastest, all[i].speed);
    for (size_t i = 0; i < out->count; i++)
        all[i].speed = out->count > 1 ? all[i].speed / fastest : NAN;
}

bool states_from_signals(const struct signals *signals, struct states *out, struct error *err)
{
    struct cutter cutter = {.signals = signals};
    cut(&cutter);
    *out = (struct states){.source = source_of(signals),
                           .stretches = calloc(cutter.cuts.count, sizeof *out->stretches)};
    if (!out->stretches)
        return error_memory(err);
    out->speed_source = !cutter.cost                  ? SPEED_FROM_CLOCK
                        : out->source == SOURCE_PROBE ? SPEED_FROM_PROBE
                                                      : SPEED_FROM_TIMINGS;
    describe(&cutter, out);
    return true;
}

bool states_find(const struct run *run, struct states *out, struct error *err)
{
    struct timeline timeline = {0};
    struct signals *signals = NULL;
    bool ok = timeline_make(run, &timeline, err) && signals_new(run, &timeline, &signals, err) &&
              (!needs_timings(signals) || signals_add_work(signals, err)) &&
              states_from_signals(signals, out, err);
    free(signals);
    timeline_free(&timeline);
    return ok;
}

void states_free(struct states *states)
{
    free(states->stretches);
    *states = (struct states){0};
}
