#include "daemon/report/comparison_words.h"

static const char *or_unnamed(const char *text)
{
    return text ? text : "not given";
}

static void say_devices(const struct run_head *heads[SIDES], struct buffer *text)
{
    buffer_print(text, "The runs are from different devices: ");
    for (int side = 0; side < SIDES; side++) {
        const char *machine = heads[side]->fields[FIELD_MACHINE];
        buffer_print(text, "%.100s%s%.100s%s", or_unnamed(heads[side]->fields[FIELD_GPU]),
                     machine ? " in " : "", machine ? machine : "",
                     side == BASELINE ? " and " : ".");
    }
}

static void say_timing(const struct fairness *fairness, struct buffer *text)
{
    const struct lock *lock =
        &fairness->locks[fairness_is_capture(&fairness->runs[0]->head) ? 0 : 1];
    buffer_print(
        text,
        "One run is a capture and the other is live. A capture replays a frame on its own, with "
        "the GPU locked %s%s, while a live program runs at whatever clock the system picks, beside "
        "other work. The same shader can take twice as long in one as in the other.",
        lock->held ? "at " : "in one state", lock->held ? words_lock(lock).text : "");
}

void words_mismatch(const struct comparison *comparison, struct buffer *text)
{
    const struct fairness *fairness = &comparison->fairness;
    const struct run_head *heads[SIDES] = {&fairness->runs[0]->head, &fairness->runs[1]->head};
    if (fairness->mismatch == MISMATCH_DEVICE)
        say_devices(heads, text);
    else if (fairness->mismatch == MISMATCH_BENCHMARK)
        buffer_print(text, "The runs are of different benchmarks: %.100s and %.100s.",
                     heads[0]->fields[FIELD_BENCHMARK], heads[1]->fields[FIELD_BENCHMARK]);
    else if (fairness_differs_in_sharing(fairness))
        buffer_print(text,
                     "Another program used the GPU during run %s (its condition " FIELD_SHARED_GPU
                     "), which lengthens passes. None was noticed during run %s.",
                     heads[!fairness_is_shared(heads[0])]->id,
                     heads[fairness_is_shared(heads[0])]->id);
    else if (fairness->mismatch == MISMATCH_CONDITION)
        buffer_print(
            text, "The condition %.100s differs: it is %.100s in one run and %.100s in the other.",
            fairness->condition, or_unnamed(fairness_condition(heads[0], fairness->condition)),
            or_unnamed(fairness_condition(heads[1], fairness->condition)));
    else if (fairness->mismatch == MISMATCH_TIMING)
        say_timing(fairness, text);
    else
        buffer_print(text,
                     "The runs are locked in different states, %s and %s, and share no probe that "
                     "shows how much those differ.",
                     words_lock(&fairness->locks[0]).text, words_lock(&fairness->locks[1]).text);
}
