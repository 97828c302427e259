#include "oracles/cause/proof.h"

#include "base/each.h"
#include "oracles/cause/suspects.h"
#include "oracles/cause/trial.h"

#define ONLY(fault) ((fault_set)1 << (fault))

/* What the trials say of one anomaly. */
struct need {
    fault_set faults; /* the fewest with which it has shown */
    bool is_proved;
    bool wants_trial;
    fault_set wanted;
    bool is_second_bug; /* see suspects_list */
};

char *proof_trial_folder(const char *folder, int number)
{
    return g_strdup_printf("%s/proof/%d", folder, number);
}

/* The first is the case itself. */
static GArray *read_trials(const char *folder, const struct record *record,
                           const struct judgement *judgement)
{
    GArray *trials = g_array_new(FALSE, FALSE, sizeof(struct trial));
    g_array_set_clear_func(trials, trial_clear);
    struct trial trial = trial_of_case(record, judgement);
    g_array_append_val(trials, trial);
    for (int number = 1; number <= PROOF_TRIAL_LIMIT; number++) {
        g_autofree char *path = proof_trial_folder(folder, number);
        if (trial_read(&trial, path, record))
            g_array_append_val(trials, trial);
    }
    return trials;
}

static int count_faults(fault_set faults)
{
    return __builtin_popcountll(faults);
}

/* An evident reaction belongs to its operation, so no anomaly of another can stand for it. */
static const struct trial *find_fewest(const GArray *trials, const struct case_symptom *symptom,
                                       bool is_evident)
{
    const struct trial *original = &g_array_index(trials, struct trial, 0);
    const struct trial *fewest = original;
    ARRAY_EACH (struct trial, trial, trials) {
        if (count_faults(trial->armed) < count_faults(fewest->armed) &&
            (is_evident ? trial_has(trial, symptom, symptoms_are_same)
                        : trial_shows_bug(trial, original, symptom)))
            fewest = trial;
    }
    return fewest;
}

static bool has_like_without_faults(const GArray *trials, const struct case_symptom *symptom)
{
    ARRAY_EACH (struct trial, trial, trials) {
        if (trial->armed == 0 && trial_has(trial, symptom, symptoms_are_alike))
            return true;
    }
    return false;
}

/* The proof rests on a trial with these faults. The first that it lacks is the one to run next. */
static void rely_on(struct need *need, const GArray *trials, fault_set armed)
{
    ARRAY_EACH (struct trial, trial, trials) {
        if (trial->armed == armed) {
            need->is_proved &= trial->is_decisive;
            return;
        }
    }
    need->is_proved = false;
    need->wanted = need->wants_trial ? need->wanted : armed;
    need->wants_trial = true;
}

/* NULL if none of `faults` is suspect enough. */
static const struct suspect *find_suspect(const GArray *suspects, fault_set faults,
                                          enum suspicion least)
{
    ARRAY_EACH (struct suspect, suspect, suspects) {
        if (suspect->suspicion >= least &&
            (suspect->fault >= PROOF_FAULT_LIMIT || (faults & ONLY(suspect->fault))))
            return suspect;
    }
    return NULL;
}

/* No fault at all and the best suspect alone are tried first, since most anomalies need no more. A
 * case that is not exact can only show that it needs none. */
static struct need find_need(const GArray *trials, const struct case_symptom *symptom,
                             const GArray *suspects)
{
    bool is_exact = g_array_index(trials, struct trial, 0).is_decisive;
    bool is_evident = find_suspect(suspects, UINT64_MAX, SUSPICION_EVIDENT) != NULL;
    const struct trial *fewest = find_fewest(trials, symptom, is_evident);
    struct need need = {fewest->armed, is_exact};
    need.is_proved &= trial_has(fewest, symptom, symptoms_are_same) ||
                      trial_has(fewest, symptom, symptoms_share_name);
    if (need.faults == 0)
        return need;
    need.is_proved &= is_evident || !has_like_without_faults(trials, symptom);
    rely_on(&need, trials, 0);
    const struct suspect *best = find_suspect(suspects, need.faults, SUSPICION_REMOTE);
    need.is_proved &= best != NULL;
    if (!is_exact || !best)
        return need;
    if (count_faults(need.faults) > 1)
        rely_on(&need, trials, ONLY(best->fault));
    for (int fault = 0; fault < PROOF_FAULT_LIMIT; fault++) {
        if (need.faults & ONLY(fault))
            rely_on(&need, trials, need.faults & ~ONLY(fault));
    }
    return need;
}

/* A case that runs free gets its one trial only if its cause would name a fault. */
static bool is_worth_trials(const struct record *record, const GArray *suspects)
{
    return record_is_lockstep(record) || find_suspect(suspects, UINT64_MAX, SUSPICION_LIKELY);
}

static struct cause name_cause(const struct record *record, const struct anomaly *anomaly,
                               const GArray *suspects, const struct need *need)
{
    const struct suspect *suspect =
        find_suspect(suspects, need->faults, need->is_proved ? SUSPICION_REMOTE : SUSPICION_LIKELY);
    return (struct cause){suspect ? suspect->cause : suspects_name_none(record, anomaly),
                          need->is_proved, suspect && suspect->suspicion == SUSPICION_EVIDENT};
}

/* The anomalies of one finding have one cause, unless they need different faults, or a reaction
 * explains only some. Returns the index of the first that shares that of the last of `needs`. */
static guint find_leader(const GPtrArray *listed, const GArray *needs)
{
    guint last = needs->len - 1;
    const struct anomaly *anomaly = listed->pdata[last];
    const struct need *own = &g_array_index(needs, struct need, last);
    ARRAY_EACH (struct need, need, needs) {
        if (need->faults == own->faults && need->is_second_bug == own->is_second_bug &&
            g_str_equal(((struct anomaly *)listed->pdata[need_at])->finding, anomaly->finding))
            return need_at;
    }
    return last;
}

struct proof proof_weigh(const char *folder, const struct record *record,
                         const struct judgement *judgement)
{
    struct proof proof = {g_array_new(FALSE, FALSE, sizeof(struct cause))};
    const GPtrArray *listed = judgement->anomalies->listed;
    if (listed->len == 0)
        return proof;
    bool has_room = record->faults->len <= PROOF_FAULT_LIMIT;
    bool may_try = has_room && (!stream_record_stream(record) || record_is_exact(record)) &&
                   judgement->verdict == VERDICT_VIOLATION;
    g_autoptr(GArray) trials = may_try ? read_trials(folder, record, judgement) : NULL;
    g_autoptr(GArray) needs = g_array_new(FALSE, FALSE, sizeof(struct need));
    POINTERS_EACH (struct anomaly, anomaly, listed) {
        struct case_symptom symptom = symptom_of(record, anomaly);
        bool is_second_bug = false;
        g_autoptr(GArray) suspects = suspects_list(record, listed, anomaly, &is_second_bug);
        struct need need = may_try && is_worth_trials(record, suspects)
                               ? find_need(trials, &symptom, suspects)
                               : (struct need){UINT64_MAX};
        need.is_second_bug = is_second_bug;
        g_array_append_val(needs, need);
        guint leader = find_leader(listed, needs);
        struct cause cause = leader < anomaly_at ? g_array_index(proof.causes, struct cause, leader)
                                                 : name_cause(record, anomaly, suspects, &need);
        cause.is_proved &= need.is_proved;
        g_array_append_val(proof.causes, cause);
        if (need.wants_trial && !proof.wants_trial) {
            proof.wants_trial = true;
            proof.armed = need.wanted;
        }
    }
    return proof;
}
