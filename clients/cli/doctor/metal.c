#include "clients/cli/doctor/checks.h"
#include "clients/cli/doctor/trial.h"
#include "clients/cli/reply.h"
#include "clients/metal/selftest/selftest.h"
#include "common/units.h"

#define BUFFER_TOLERANCE 0.01   /* the hook and the program read the same two stamps */
#define LEAST_ENCODER_SHARE 0.1 /* of their buffers; a wrong time base is out by a factor of 41 */
#define MOST_ENCODER_SHARE 1.1

struct tally {
    double count, total_ns;
};

static struct tally tally_of(const json_t *run, const char *name)
{
    const json_t *list = json_object_get(run, "series");
    struct tally tally = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *series = json_array_get(list, i);
        if (reply_says(series, "name", name) && reply_number(series, "total_ns") > 0) {
            tally.count += reply_number(series, "count");
            tally.total_ns += reply_number(series, "total_ns");
        }
    }
    return tally;
}

static void judge_buffers(struct checkup *checkup, const json_t *run, const json_t *account)
{
    struct tally seen = tally_of(run, SELFTEST_BUFFER_LABEL);
    double own_ns = reply_number(account, "total_ns");
    const char *gpu = reply_text(json_object_get(run, "device"), "gpu");
    if (seen.count == SELFTEST_BUFFERS && fabs(seen.total_ns - own_ns) <= BUFFER_TOLERANCE * own_ns)
        checkup_add(checkup, "metal buffers", CHECK_OK,
                    "%s: %d command buffers of %s each, as the program itself measured", gpu,
                    SELFTEST_BUFFERS, duration_text(seen.total_ns / seen.count).text);
    else
        checkup_add(checkup, "metal buffers", CHECK_FAILED,
                    "%s: the program ran %d command buffers in %s, but the hook gave %.0f in %s. "
                    "Do not trust `record` here: record with xctrace, and please report this",
                    gpu, SELFTEST_BUFFERS, duration_text(own_ns).text, seen.count,
                    duration_text(seen.total_ns).text);
}

static void judge_encoders(struct checkup *checkup, const json_t *run, const json_t *account)
{
    struct tally seen = tally_of(run, SELFTEST_ENCODER_LABEL);
    double buffer_ns = reply_number(account, "total_ns") / SELFTEST_BUFFERS;
    double encoder_ns = seen.count > 0 ? seen.total_ns / seen.count : 0;
    if (seen.count == 0 && !reply_is_true(account, "has_counters"))
        checkup_add(checkup, "metal encoders", CHECK_ABSENT,
                    "this GPU has no counters at stage boundaries, so only whole command buffers "
                    "are timed; give a pass a buffer of its own to time it");
    else if (seen.count == SELFTEST_BUFFERS && encoder_ns >= LEAST_ENCODER_SHARE * buffer_ns &&
             encoder_ns <= MOST_ENCODER_SHARE * buffer_ns)
        checkup_add(checkup, "metal encoders", CHECK_OK,
                    "%d encoders of %s each, within their buffers", SELFTEST_BUFFERS,
                    duration_text(encoder_ns).text);
    else
        checkup_add(checkup, "metal encoders", CHECK_FAILED,
                    "%.0f of %d encoders were timed, at %s each in buffers of %s. Rely on the "
                    "times of command buffers, or record with xctrace",
                    seen.count, SELFTEST_BUFFERS, duration_text(encoder_ns).text,
                    duration_text(buffer_ns).text);
}

static void judge(struct checkup *checkup, const struct trial *trial, const struct error *err)
{
    json_t *account = trial_account(trial, SELFTEST_ACCOUNT_OPENING);
    if (trial->result.end.exit_status == SELFTEST_NO_DEVICE) {
        checkup_add(checkup, "metal", CHECK_ABSENT, "this machine has no Metal device");
    } else if (trial->result.ran && !(trial_ended_well(trial) && account)) {
        trial_report_ending(trial, checkup, "metal");
    } else if (err) {
        checkup_add(checkup, "metal", CHECK_FAILED, "%s", err->message);
    } else {
        judge_buffers(checkup, trial->run, account);
        judge_encoders(checkup, trial->run, account);
    }
    json_decref(account);
}

void check_metal(struct checkup *checkup, const struct hook *hook, struct printer *notes)
{
    checkup_add(checkup, "hook", CHECK_OK, "%s, through %s", hook->library.bytes,
                injection_method()->variable);
    struct trial trial = {.hook = hook, .notes = notes};
    struct error err;
    bool recorded = trial_record(&trial, (const char *[]){SELFTEST_PROGRAM, NULL}, &err);
    judge(checkup, &trial, recorded ? NULL : &err);
    trial_close(&trial);
}
