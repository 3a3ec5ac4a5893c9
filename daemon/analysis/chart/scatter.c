#include "daemon/analysis/chart/scatter.h"

#include <math.h>

#include "daemon/analysis/crew.h"
#include "daemon/analysis/stats.h"
#include "daemon/analysis/verdict/axis.h"
#include "daemon/analysis/verdict/instruments.h"
#include "daemon/analysis/verdict/spikes.h"

#define LEAST_WIDTH 0.002 /* a quarter of a step of a GPU's clock */
#define TAIL 0.002        /* of the states at each end are left out, such as a preempted probe's */

enum {
    EXTENT_SAMPLES = 4096,
    QUANTILE_SAMPLES = 2048, /* of a bin; they place a percentile to within a point */
};

/* All the frames of one side. */
struct cloud {
    size_t count;
    double *ns;
    float *slowness; /* NAN where it is unknown */
    struct pool pool;
};

struct grid {
    double first, per_width;
};

struct bin {
    size_t frames, kept;
    double slowness, ns; /* sums */
    double *sample;
};

static bool gather_costs(const struct side_runs *side, struct pool *pool, struct cloud *cloud)
{
    size_t frames = side_frames(side);
    cloud->count = 0;
    if (!POOL_TAKE(pool, cloud->ns, frames) || !POOL_TAKE(pool, cloud->slowness, frames))
        return false;
    for (size_t i = 0; i < side->count; i++) {
        if (side->runs[i].costs.count > 0)
            spikes_remove(&side->runs[i].costs, cloud->ns + cloud->count);
        cloud->count += side->runs[i].costs.count;
    }
    return true;
}

static bool axis_read(const struct reel *reel, const struct instruments *instruments, size_t index,
                      struct pool *pool, struct axis *axis)
{
    const char *probe = instruments->probes[index];
    if (!POOL_TAKE(pool, axis->slowness, reel->count) ||
        !POOL_TAKE(pool, axis->settled, reel->count))
        return false;
    if (!probe)
        axis_from_readings(reel, instruments->fields[index], axis);
    return !probe || axis_from_probe(reel, instruments_find_probe(reel->run, probe), pool, axis);
}

static bool gather_states(const struct side_runs *side, const struct instruments *instruments,
                          size_t index, struct pool *pool, struct cloud *cloud)
{
    float *next = cloud->slowness;
    for (const struct side_run *one = side->runs; one < side->runs + side->count; one++) {
        size_t used = pool->used;
        struct axis axis = {0};
        if (!axis_read(&one->view->reel, instruments, index, pool, &axis))
            return false;
        for (size_t i = 0; i < one->costs.count; i++)
            *next++ = axis.slowness[one->costs.slots[i]];
        pool_rewind(pool, used);
    }
    return true;
}

static void widen(const struct cloud *cloud, struct range *extent)
{
    double values[EXTENT_SAMPLES];
    size_t count = 0, stride = cloud->count / EXTENT_SAMPLES + 1;
    for (size_t i = 0; i < cloud->count; i += stride) {
        if (!isnan(cloud->slowness[i]))
            values[count++] = cloud->slowness[i];
    }
    if (count == 0)
        return;
    size_t tail = (size_t)(TAIL * (double)count);
    extent->low = fmin(extent->low, stats_select(values, count, tail));
    extent->high = fmax(extent->high, stats_select(values, count, count - 1 - tail));
}

/* Once the sample is full, later frames replace earlier ones at random, with a fixed seed. */
static void add_frame(struct bin *bin, double slowness, double ns)
{
    bin->slowness += slowness;
    bin->ns += ns;
    uint64_t random = ++bin->frames * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    size_t at = bin->kept < QUANTILE_SAMPLES ? bin->kept++ : (size_t)(random * bin->frames >> 32);
    if (at < QUANTILE_SAMPLES)
        bin->sample[at] = ns;
}

static double state_of(const struct scatter *scatter, double slowness)
{
    if (scatter->probe)
        return exp(slowness);
    return scatter->field == STATE_LEVEL ? -slowness / AXIS_LEVEL_STEP : exp(-slowness);
}

static void add_point(const struct scatter *scatter, const struct bin *bin,
                      struct scatter_side *out)
{
    double frames = (double)bin->frames, slowness = bin->slowness / frames;
    size_t i = out->count++;
    out->states[i] = state_of(scatter, slowness);
    out->frames[i] = frames;
    out->mean_ns[i] = bin->ns / frames;
    out->low_ns[i] = stats_quantile(bin->sample, bin->kept, 0.1);
    out->high_ns[i] = stats_quantile(bin->sample, bin->kept, 0.9);
}

static bool fill_side(const struct cloud *cloud, struct grid grid, const struct scatter *scatter,
                      struct pool *pool, struct scatter_side *out)
{
    struct bin bins[SCATTER_BINS];
    double *samples;
    if (!POOL_TAKE(pool, samples, (size_t)SCATTER_BINS * QUANTILE_SAMPLES))
        return false;
    for (size_t i = 0; i < SCATTER_BINS; i++)
        bins[i] = (struct bin){.sample = samples + i * QUANTILE_SAMPLES};
    for (size_t i = 0; i < cloud->count; i++) {
        double bin = (cloud->slowness[i] - grid.first) * grid.per_width;
        if (bin >= 0 && bin < SCATTER_BINS)
            add_frame(&bins[(size_t)bin], cloud->slowness[i], cloud->ns[i]);
    }
    for (size_t i = 0; i < SCATTER_BINS; i++) {
        const struct bin *bin = &bins[scatter->probe ? i : SCATTER_BINS - 1 - i];
        if (bin->frames > 0)
            add_point(scatter, bin, out);
    }
    pool_rewind(pool, pool->used - 1);
    return true;
}

/* The scatter that is being drawn. The crew takes a side each. */
struct drawing {
    const struct side_runs *sides;
    size_t side_count, samples;
    struct cloud clouds[SIDES];
    const struct instruments *instruments;
    size_t instrument;
    struct grid grid;
    struct scatter *scatter;
};

static bool gather_side(void *context, size_t worker, size_t side)
{
    (void)worker;
    struct drawing *drawing = context;
    struct cloud *cloud = &drawing->clouds[side];
    return (cloud->ns || gather_costs(&drawing->sides[side], &cloud->pool, cloud)) &&
           gather_states(&drawing->sides[side], drawing->instruments, drawing->instrument,
                         &cloud->pool, cloud);
}

static bool draw_side(void *context, size_t worker, size_t side)
{
    (void)worker;
    struct drawing *drawing = context;
    struct cloud *cloud = &drawing->clouds[side];
    return fill_side(cloud, drawing->grid, drawing->scatter, &cloud->pool,
                     &drawing->scatter->sides[side]);
}

static bool add_scatter(struct drawing *drawing, struct scatters *out)
{
    struct range extent = {INFINITY, -INFINITY};
    if (!crew_do((struct crew_work){gather_side, drawing, drawing->side_count, drawing->samples}))
        return false;
    for (size_t i = 0; i < drawing->side_count; i++)
        widen(&drawing->clouds[i], &extent);
    if (extent.low > extent.high)
        return true;
    double width = fmax(LEAST_WIDTH, (extent.high - extent.low) / (SCATTER_BINS - 1));
    drawing->grid = (struct grid){extent.low - width / 2, 1 / width};
    drawing->scatter = &out->items[out->count++];
    drawing->scatter->probe = drawing->instruments->probes[drawing->instrument];
    drawing->scatter->field = drawing->instruments->fields[drawing->instrument];
    return crew_do((struct crew_work){draw_side, drawing, drawing->side_count, drawing->samples});
}

bool scatters_make(const struct side_runs *sides, size_t side_count, struct scatters *out)
{
    *out = (struct scatters){.side_count = side_count};
    struct drawing drawing = {.sides = sides, .side_count = side_count};
    const struct run *runs[SIDES * COMPARE_MAX_RUNS] = {0};
    size_t count = 0;
    for (size_t side = 0; side < side_count; side++) {
        drawing.samples += side_frames(&sides[side]);
        for (size_t i = 0; i < sides[side].count; i++)
            runs[count++] = sides[side].runs[i].view->run;
    }
    const struct instruments shared[] = {instruments_probes(runs, count),
                                         instruments_readings(runs, count)};
    bool ok = true;
    for (size_t kind = 0; kind < COUNT_OF(shared); kind++) {
        drawing.instruments = &shared[kind];
        for (drawing.instrument = 0; ok && drawing.instrument < shared[kind].count;
             drawing.instrument++)
            ok = add_scatter(&drawing, out);
    }
    for (size_t side = 0; side < side_count; side++)
        pool_free(&drawing.clouds[side].pool);
    return ok;
}
