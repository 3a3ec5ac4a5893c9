#include "daemon/analysis/profile/coverage.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/analysis/bulk.h"
#include "daemon/analysis/profile/walk.h"

/* How many instances of one parent may be in flight together, as command buffers are. */
enum {
    MAX_OVERLAPPING = 32,
};

struct job {
    const struct profile *profile;
    size_t parent;
    struct selection children;
    bool *holds_gpu_work;
    struct coverage *out;
};

struct instance {
    struct sample sample;
    struct span_union children;
    uint32_t index;
    bool spoiled, holds_gpu_work;
};

static bool brings_gpu_work(const struct profile *profile, size_t child)
{
    return kind_is_gpu(profile->run->series[child].kind) || profile->nodes[child].holds_gpu_work;
}

static bool open_walks(const struct job *job, enum walk_order order, struct walk **parents,
                       struct walk **children, struct error *err)
{
    const struct run *run = job->profile->run;
    return walk_open(run, &job->parent, 1, order, parents, err) &&
           walk_open(run, job->children.series, job->children.count, order, children, err);
}

/* By time: each child belongs to the instance that it overlaps most. */

struct matcher {
    struct instance *instances; /* by start */
    size_t count;
    size_t begun;   /* how many start no later than the present child */
    size_t longest; /* of those, the one that ends last */
    int64_t *lost_frames;
    size_t lost_count;
    double inside_ns, outside_ns;
};

static int64_t overlap_ns(struct sample a, struct sample b)
{
    return least_of(sample_end(a), sample_end(b)) - most_of(a.start_ns, b.start_ns);
}

/* Of the child's time, what the instance's earlier children already cover. */
static int64_t covered_ns(const struct instance *instance, struct sample child)
{
    int64_t until_ns = least_of(instance->children.last_ns, sample_end(child));
    return instance->children.any ? most_of(until_ns - child.start_ns, 0) : 0;
}

/* Instances in flight together may each contain the child. It goes to one of its own frame, then
 * to one that is idle at the time, then to the one that ends first and so has the least choice. */
static bool holds_better(const struct instance *a, const struct instance *b, struct sample child)
{
    int64_t gain_ns = overlap_ns(a->sample, child) - overlap_ns(b->sample, child);
    if (gain_ns)
        return gain_ns > 0;
    if ((a->sample.frame == child.frame) != (b->sample.frame == child.frame))
        return a->sample.frame == child.frame;
    gain_ns = covered_ns(b, child) - covered_ns(a, child);
    return gain_ns ? gain_ns > 0 : sample_end(a->sample) <= sample_end(b->sample);
}

static struct instance *holder_of(struct matcher *matcher, struct sample child)
{
    struct instance *all = matcher->instances;
    for (; matcher->begun < matcher->count; matcher->begun++) {
        if (all[matcher->begun].sample.start_ns > child.start_ns)
            break;
        if (sample_end(all[matcher->begun].sample) > sample_end(all[matcher->longest].sample))
            matcher->longest = matcher->begun;
    }
    size_t first = matcher->begun ? matcher->begun - 1 : 0;
    while (first > 0 && matcher->begun - first < MAX_OVERLAPPING &&
           sample_end(all[first - 1].sample) >= child.start_ns)
        first--;

    /* The next instance is tried too, since a skewed clock can start a child before its parent. */
    struct instance *best = &all[matcher->longest];
    for (size_t i = first; i <= matcher->begun && i < matcher->count; i++)
        if (holds_better(&all[i], best, child))
            best = &all[i];
    return overlap_ns(best->sample, child) >= 0 ? best : NULL;
}

static bool match_child(const struct job *job, struct matcher *matcher, const struct step *step)
{
    struct sample child = step->sample;
    if (child.start_ns == TIME_UNKNOWN) {
        int64_t *frame = ARRAY_PUSH(matcher->lost_frames, matcher->lost_count);
        if (frame)
            *frame = child.frame;
        return frame != NULL;
    }
    struct instance *holder = holder_of(matcher, child);
    int64_t inside_ns = holder ? overlap_ns(holder->sample, child) : 0;
    matcher->inside_ns += (double)inside_ns;
    matcher->outside_ns += (double)(sample_end(child) - child.start_ns - inside_ns);
    if (holder) {
        int64_t start_ns = most_of(child.start_ns, holder->sample.start_ns);
        span_union_add(&holder->children, start_ns, start_ns + inside_ns);
        holder->spoiled |= sample_is_lost(child);
        holder->holds_gpu_work |= brings_gpu_work(job->profile, step->series);
    }
    return true;
}

static void add_instance(struct coverage *out, const struct instance *instance)
{
    const struct span_union *children = &instance->children;
    out->instances++;
    out->total_ns += (double)instance->sample.duration_ns;
    if (!children->any) {
        out->childless++;
        out->childless_ns += (double)instance->sample.duration_ns;
        return;
    }
    out->children_ns += (double)children->length_ns;
    out->before_ns += (double)(children->first_ns - instance->sample.start_ns);
    out->between_ns += (double)(children->last_ns - children->first_ns - children->length_ns);
    out->after_ns += (double)(sample_end(instance->sample) - children->last_ns);
}

static void add_instances(const struct job *job, struct matcher *matcher)
{
    size_t lost_count = sort_distinct(matcher->lost_frames, matcher->lost_count);
    for (size_t i = 0; i < matcher->count; i++) {
        const struct instance *instance = &matcher->instances[i];
        size_t at = count_below(matcher->lost_frames, lost_count, instance->sample.frame);
        bool in_lost_frame = at < lost_count && matcher->lost_frames[at] == instance->sample.frame;
        if (!instance->spoiled && !in_lost_frame)
            add_instance(job->out, instance);
        if (job->holds_gpu_work)
            job->holds_gpu_work[instance->index] = instance->holds_gpu_work || in_lost_frame;
    }
}

/* Children that lie mostly outside their parent, such as the GPU work that a CPU frame queued,
 * cannot be matched by time. Then *matched is false and nothing is filled. */
static bool cover_by_time(const struct job *job, bool *matched, struct error *err)
{
    size_t count = (size_t)job->profile->figures[job->parent].count;
    struct matcher matcher = {.instances = bulk_zeros(count, sizeof *matcher.instances)};
    struct walk *parents = NULL, *children = NULL;
    bool ok = matcher.instances ? open_walks(job, WALK_BY_START, &parents, &children, err)
                                : error_memory(err);
    for (const struct step *step; ok && (step = walk_peek(parents)); walk_advance(parents))
        if (!sample_is_lost(step->sample))
            matcher.instances[matcher.count++] =
                (struct instance){.sample = step->sample, .index = (uint32_t)step->index};
    for (const struct step *step; ok && (step = walk_peek(children)); walk_advance(children))
        ok = match_child(job, &matcher, step) || error_memory(err);

    *matched = ok && matcher.outside_ns <= matcher.inside_ns;
    if (*matched)
        add_instances(job, &matcher);
    walk_close(parents);
    walk_close(children);
    bulk_free(matcher.instances);
    free(matcher.lost_frames);
    return ok;
}

/* By frame: all of a parent's instances in a frame hold all of its children there. */

struct group {
    double sum_ns;
    struct span_union spans;
    int64_t count;
    bool spoiled, holds_gpu_work;
};

static void group_add(struct group *group, struct sample sample)
{
    group->count++;
    group->spoiled |= sample_is_lost(sample);
    group->sum_ns += (double)most_of(sample.duration_ns, 0);
    if (sample.start_ns != TIME_UNKNOWN)
        span_union_add(&group->spans, sample.start_ns, sample_end(sample));
}

static void add_group(struct coverage *out, const struct group *own, const struct group *children,
                      double children_ns)
{
    if (own->spoiled || children->spoiled)
        return;
    out->instances += own->count;
    out->total_ns += own->sum_ns;
    out->children_ns += fmin(children_ns, own->sum_ns);
    out->childless += children->count ? 0 : own->count;
    out->childless_ns += children->count ? 0 : own->sum_ns;
}

static void cover_frame(const struct job *job, struct walk *parents, struct walk *children,
                        bool by_union)
{
    int64_t frame = walk_peek(parents)->sample.frame;
    struct group own = {0}, inner = {0};
    const struct step *step;
    for (; (step = walk_peek(children)) && step->sample.frame <= frame; walk_advance(children)) {
        if (step->sample.frame < frame)
            continue;
        group_add(&inner, step->sample);
        inner.holds_gpu_work |= brings_gpu_work(job->profile, step->series);
    }
    for (; (step = walk_peek(parents)) && step->sample.frame == frame; walk_advance(parents)) {
        group_add(&own, step->sample);
        if (job->holds_gpu_work)
            job->holds_gpu_work[step->index] = inner.holds_gpu_work;
    }
    add_group(job->out, &own, &inner, by_union ? (double)inner.spans.length_ns : inner.sum_ns);
}

static bool cover_by_frame(const struct job *job, struct error *err)
{
    struct walk *parents = NULL, *children = NULL;
    bool by_union = profile_on_one_clock(job->profile, job->children);
    bool ok = open_walks(job, WALK_BY_FRAME, &parents, &children, err);
    while (ok && walk_peek(parents))
        cover_frame(job, parents, children, by_union);
    walk_close(parents);
    walk_close(children);
    return ok;
}

/* By totals: without frames, a child with more samples than its parent ran several times in it,
 * and nothing says in which instance. */

static bool has_surplus_samples(const struct job *job)
{
    const struct series *all = job->profile->run->series;
    for (size_t i = 0; i < job->children.count; i++) {
        const struct samples *child = &all[job->children.series[i]].samples;
        if (!child->frames && child->count > all[job->parent].samples.count)
            return true;
    }
    return false;
}

static void cover_by_totals(const struct job *job)
{
    const struct series_summary *figures = job->profile->figures, *own = &figures[job->parent];
    double children_ns = 0;
    for (size_t i = 0; i < job->children.count; i++) {
        const struct series_summary *child = &figures[job->children.series[i]];
        children_ns += child->total_ns + child->mean_ns * (double)child->lost;
    }
    children_ns *= (double)own->count / (double)(own->count + own->lost);
    job->out->instances = own->count;
    job->out->total_ns = own->total_ns;
    job->out->children_ns = fmin(children_ns, own->total_ns);
    for (int64_t i = 0; job->holds_gpu_work && i < own->count + own->lost; i++)
        job->holds_gpu_work[i] = true;
}

static bool can_match_by_time(const struct job *job)
{
    const struct profile *profile = job->profile;
    const struct series *all = profile->run->series;
    return profile->figures[job->parent].timed && profile_on_one_clock(profile, job->children) &&
           (job->children.count == 0 ||
            series_share_clock(&all[job->parent], &all[job->children.series[0]]));
}

static enum remainder remainder_of(const struct profile *profile, size_t parent)
{
    const struct node *node = &profile->nodes[parent];
    enum kind kind = profile->run->series[parent].kind;
    if (!node->has_children)
        return REMAINDER_NONE;
    if (profile->figures[parent].count == 0 ||
        (!node->child_count && !node->has_unmeasurable_child))
        return REMAINDER_UNKNOWN;
    if (node->has_unmeasurable_child)
        return REMAINDER_NOT_MEASURABLE;
    bool cpu = kind == KIND_CPU || kind == KIND_COMPILE || kind == KIND_JS;
    return cpu ? REMAINDER_SELF : REMAINDER_UNACCOUNTED;
}

bool coverage_measure(const struct profile *profile, size_t parent, struct coverage *out,
                      bool *holds_gpu_work, struct error *err)
{
    struct job job = {profile, parent, profile_children(profile, parent), NULL, out};
    job.holds_gpu_work = holds_gpu_work;
    *out = (struct coverage){.remainder = remainder_of(profile, parent)};
    if (out->remainder == REMAINDER_NONE || out->remainder == REMAINDER_UNKNOWN)
        return true;

    bool matched = false;
    if (can_match_by_time(&job) && !cover_by_time(&job, &matched, err))
        return false;
    if (!matched) {
        out->before_ns = out->between_ns = out->after_ns = NAN;
        if (has_surplus_samples(&job))
            cover_by_totals(&job);
        else if (!cover_by_frame(&job, err))
            return false;
    }
    if (out->instances == 0 || profile->nodes[parent].has_unread_child)
        out->remainder = REMAINDER_UNKNOWN;
    return true;
}

double coverage_unaccounted_share(const struct coverage *coverage)
{
    double total_ns = coverage->total_ns - coverage->childless_ns;
    bool known = coverage->remainder == REMAINDER_UNACCOUNTED && total_ns > 0;
    return known ? 1 - coverage->children_ns / total_ns : NAN;
}
