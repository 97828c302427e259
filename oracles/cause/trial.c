#include "oracles/cause/trial.h"

#include "base/each.h"
#include "history/identity.h"
#include "oracles/cause/suspects.h"

static struct trial describe(const struct record *record, const struct judgement *judgement)
{
    struct trial trial = {
        .is_decisive = record_is_exact(record) && json_is(record->facts, "ending", "complete"),
        .symptoms = g_array_new(FALSE, FALSE, sizeof(struct case_symptom)),
    };
    const GPtrArray *listed =
        judgement->verdict == VERDICT_VIOLATION ? judgement->anomalies->listed : NULL;
    POINTERS_EACH (struct anomaly, anomaly, listed) {
        struct case_symptom symptom = symptom_of(record, anomaly);
        g_array_append_val(trial.symptoms, symptom);
    }
    return trial;
}

struct trial trial_of_case(const struct record *record, const struct judgement *judgement)
{
    struct trial trial = describe(record, judgement);
    ARRAY_EACH (struct recorded_fault, fault, record->faults) {
        if (fault_at < PROOF_FAULT_LIMIT && suspects_include(record, fault))
            trial.armed |= (fault_set)1 << fault_at;
    }
    return trial;
}

static char *identify_armed(const cJSON *plan)
{
    g_autoptr(cJSON) armed = cJSON_Duplicate(plan, true);
    JSON_EACH (fault, json_get(armed, "faults"))
        cJSON_DeleteItemFromObjectCaseSensitive(fault, "disarmed");
    cJSON_DeleteItemFromObjectCaseSensitive(json_get(armed, "scenario"), "turns");
    return identity_of_case(armed);
}

static bool are_of_one_case(const struct record *a, const struct record *b)
{
    g_autofree char *first = identify_armed(a->plan);
    g_autofree char *second = identify_armed(b->plan);
    g_autofree char *build = identity_of_build(a->plan);
    g_autofree char *other_build = identity_of_build(b->plan);
    return g_str_equal(first, second) && identity_builds_agree(build, other_build);
}

/* Where no fault hit, a call that keeps failing makes a case inconclusive and is no anomaly. It
 * still shows that the failure needs none. */
static void add_lasting_failures(struct trial *trial, const struct record *record)
{
    for (int kind = 0; kind < OP_KINDS; kind++) {
        const struct operation *failure = record_lasting_failure(record, kind);
        if (!failure)
            continue;
        struct case_symptom symptom = symptom_of(record, &(struct anomaly){NOT_RECOVERED, failure});
        g_array_append_val(trial->symptoms, symptom);
    }
}

bool trial_read(struct trial *trial, const char *folder, const struct record *record)
{
    struct error ignored;
    g_autoptr(record_t) replayed = record_open_case(folder, &ignored);
    g_autoptr(judgement_t) judgement =
        replayed && are_of_one_case(record, replayed) ? judge(replayed, &ignored) : NULL;
    if (!judgement)
        return false;
    *trial = describe(replayed, judgement);
    add_lasting_failures(trial, replayed);
    ARRAY_EACH (struct recorded_fault, fault, replayed->faults) {
        if (fault_at < PROOF_FAULT_LIMIT && !json_bool(fault->planned, "disarmed"))
            trial->armed |= (fault_set)1 << fault_at;
    }
    return true;
}

void trial_clear(void *trial)
{
    g_array_unref(((struct trial *)trial)->symptoms);
}

bool trial_has(const struct trial *trial, const struct case_symptom *symptom,
               bool (*matches)(const struct case_symptom *, const struct case_symptom *))
{
    ARRAY_EACH (struct case_symptom, own, trial->symptoms) {
        if (matches(symptom, own))
            return true;
    }
    return false;
}

/* A like symptom that the case has too may be another fault's work, or another bug's. But a
 * peculiar value that goes wrong with no fault at all explains each of its symptoms. */
bool trial_shows_bug(const struct trial *trial, const struct trial *original,
                     const struct case_symptom *symptom)
{
    bool any_will_do = trial->armed == 0 && symptom->trait;
    ARRAY_EACH (struct case_symptom, own, trial->symptoms) {
        if (symptoms_are_alike(symptom, own) &&
            (any_will_do || !trial_has(original, own, symptoms_are_same)))
            return true;
    }
    return trial_has(trial, symptom, symptoms_are_same);
}
