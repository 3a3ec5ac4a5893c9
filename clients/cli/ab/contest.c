#include "clients/cli/ab/contest.h"

#include "clients/cli/ab/progress.h"
#include "clients/cli/interrupt.h"
#include "clients/cli/reply.h"
#include "common/system.h"
#include "common/units.h"

struct play {
    struct contest *contest;
    struct progress progress;
    int64_t began_ns;
    json_t *comparison; /* of the last look */
};

struct round {
    const char *kind;
    size_t index;
    uint64_t runs[SCHEDULE_SIDES];
};

static int64_t read_clock(struct play *play)
{
    return play->contest->standing.elapsed_ns = system_monotonic_ns() - play->began_ns;
}

static bool take_turn(struct play *play, struct round *round, size_t side, struct error *err)
{
    struct contest *contest = play->contest;
    struct contestant *contestant = &contest->contestants[side];
    char activity[64], title[256];
    snprintf(activity, sizeof activity, "%c, %s %zu", "AB"[side], round -> kind,
             round -> index + 1);
    snprintf(title, sizeof title, "%.150s%s%s (%s)", contest->title ? contest->title : "",
             contest->title ? ": " : "", activity, contest->setup.tag);

    int64_t left_ns = contest->schedule.most_ns - read_clock(play);
    progress_turn(&play->progress, activity, play->comparison);
    const struct turn turn = {&contest->setup, contestant, title, left_ns > 0 ? left_ns : 1};
    struct turn_result result;
    bool ok = turn_take(&turn, &result, err);
    round->runs[side] = result.run;
    if (result.out_of_time)
        contest->ending = ENDING_TIME;
    return ok || error_at(err, "command %s (%.200s)", activity, contestant->command);
}

/* Taking the interrupt lets us talk to the daemon again. A second one ends that too. */
static void note_interrupt(struct contest *contest)
{
    if (contest->signal_number || !interrupt_came())
        return;
    contest->signal_number = interrupt_take();
    contest->ending = ENDING_INTERRUPTED;
}

static void drop_round(const struct contest *contest, const struct round *round)
{
    struct error ignored;
    for (size_t side = 0; side < SCHEDULE_SIDES; side++) {
        if (round->runs[side])
            destination_discard(contest->setup.destination, round->runs[side], &ignored);
    }
}

static bool play_round(struct play *play, struct round *round, struct error *err)
{
    struct contest *contest = play->contest;
    for (size_t turn = 0; turn < SCHEDULE_SIDES; turn++) {
        if (!take_turn(play, round, schedule_side(&contest->schedule, round->index, turn), err)) {
            note_interrupt(contest);
            drop_round(contest, round);
            return false;
        }
    }
    return true;
}

static bool warm_up(struct play *play, struct error *err)
{
    for (size_t i = 0; i < play->contest->warmup_rounds; i++) {
        struct round round = {.kind = "warm-up", .index = i};
        if (!play_round(play, &round, err))
            return false;
        drop_round(play->contest, &round);
    }
    return true;
}

static bool look(struct play *play, struct error *err)
{
    struct contest *contest = play->contest;
    struct buffer path = {0};
    json_t *comparison;
    buffer_print(&path, "%s", buffer_text(contest->question));
    contest_add_runs(contest, &path);
    bool ok = api_call(contest->setup.destination->api, "GET", &path, &comparison, err);
    buffer_free(&path);
    if (!ok)
        return false;
    json_decref(play->comparison);
    play->comparison = comparison;
    contest->standing.settled = reply_is_true(comparison, "settled");
    read_clock(play);
    progress_look(&play->progress, comparison);
    return true;
}

static bool advance(struct play *play, struct error *err)
{
    struct contest *contest = play->contest;
    struct standing *standing = &contest->standing;
    struct round round = {.kind = "round", .index = standing->rounds};
    int64_t before_ns = read_clock(play);
    if (!play_round(play, &round, err))
        return false;
    memcpy(contest->runs[standing->rounds++], round.runs, sizeof round.runs);
    standing->round_ns = read_clock(play) - before_ns;
    if (schedule_looks(standing->rounds) && !look(play, err))
        return false;
    contest->ending = schedule_ending(&contest->schedule, standing);
    return true;
}

bool contest_run(struct contest *contest, struct error *err)
{
    struct play play = {.contest = contest,
                        .progress = {contest->setup.notes, &contest->schedule, &contest->standing},
                        .began_ns = system_monotonic_ns()};
    bool ok = warm_up(&play, err);
    while (ok && contest->ending == ENDING_NONE)
        ok = advance(&play, err);
    note_interrupt(contest);
    read_clock(&play);
    progress_stop(&play.progress);
    json_decref(play.comparison);
    if (contest->ending == ENDING_NONE || contest->standing.rounds == 0)
        return false;
    progress_end(&play.progress, contest->ending);
    return true;
}

void contest_add_runs(const struct contest *contest, struct buffer *path)
{
    static const char *const KEYS[SCHEDULE_SIDES] = {"baseline", "candidate"};
    for (size_t side = 0; side < SCHEDULE_SIDES; side++) {
        api_path_parameter(path, KEYS[side], "");
        for (size_t i = 0; i < contest->standing.rounds; i++)
            buffer_print(path, "%s%s", i ? "," : "", wire_id_text(contest->runs[i][side]).text);
    }
}

json_t *contest_json(const struct contest *contest)
{
    static const char *const ENDINGS[] = {[ENDING_SETTLED] = "settled",
                                          [ENDING_TIME] = "time",
                                          [ENDING_ROUNDS] = "rounds",
                                          [ENDING_INTERRUPTED] = "interrupted"};
    const struct standing *standing = &contest->standing;
    char order[SCHEDULE_SIDES * SCHEDULE_MAX_ROUNDS + 1] = "";
    for (size_t i = 0; i < SCHEDULE_SIDES * standing->rounds; i++)
        order[i] = "AB"[schedule_side(&contest->schedule, i / SCHEDULE_SIDES, i % SCHEDULE_SIDES)];
    return json_pack("{s:s, s:I, s:s, s:I, s:I, s:s}", "ended", ENDINGS[contest->ending], "rounds",
                     (json_int_t)standing->rounds, "order", order, "seed",
                     (json_int_t)contest->schedule.seed, "elapsed_ns",
                     (json_int_t)standing->elapsed_ns, "tag", contest->setup.tag);
}
