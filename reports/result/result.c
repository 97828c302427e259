#include "reports/result/result.h"

#include "base/each.h"
#include "base/names.h"

const char *const property_status_names[] = {
    [PROPERTY_HELD] = "held",
    [PROPERTY_VIOLATED] = "violated",
    [PROPERTY_UNTESTED] = "untested",
    [PROPERTY_UNCLAIMED] = "unclaimed",
};

static void clear_fault(void *pointer)
{
    struct fault_figures *fault = pointer;
    g_clear_pointer(&fault->targets, g_ptr_array_unref);
    g_clear_pointer(&fault->rivals, g_ptr_array_unref);
}

struct result *result_new(enum verdict verdict)
{
    struct result *result = g_rc_box_new0(struct result);
    result->conclusion = conclusion_new(verdict);
    result->provenance = provenance_new();
    result->doubts = names_new();
    result->lineage = names_new();
    result->faults = g_array_new(FALSE, FALSE, sizeof(struct fault_figures));
    g_array_set_clear_func(result->faults, clear_fault);
    result->not_injected = names_new();
    result->texts = names_new();
    result->witnesses = g_ptr_array_new_with_free_func((GDestroyNotify)witness_free);
    return result;
}

struct result *result_ref(const struct result *result)
{
    return result ? g_rc_box_acquire((struct result *)result) : NULL;
}

static void clear_result(void *pointer)
{
    struct result *result = pointer;
    conclusion_clear(&result->conclusion);
    g_ptr_array_unref(result->doubts);
    g_ptr_array_unref(result->lineage);
    cJSON_Delete(result->versions);
    provenance_clear(&result->provenance);
    g_array_unref(result->faults);
    g_ptr_array_unref(result->not_injected);
    g_clear_pointer(&result->faults_left_out, g_ptr_array_unref);
    g_clear_pointer(&result->stream, stream_figures_free);
    g_ptr_array_unref(result->texts);
    g_ptr_array_unref(result->witnesses);
}

void result_unref(struct result *result)
{
    if (result)
        g_rc_box_release_full(result, clear_result);
}

bool result_is(const struct result *result, enum verdict verdict)
{
    return result && result->conclusion.verdict == verdict;
}

bool result_is_miss(const struct result *result)
{
    return result_is(result, VERDICT_INCONCLUSIVE) && result->has_missed;
}

enum case_outcome result_weigh(const struct result *result, const GPtrArray *accepted,
                               GPtrArray *reasons)
{
    if (result->conclusion.verdict != VERDICT_VIOLATION)
        return case_outcome_of(result->conclusion.verdict);
    ARRAY_EACH (struct reported_anomaly, anomaly, result->conclusion.anomalies) {
        if (!accepted_anomaly(accepted, conclusion_names(anomaly)))
            return CASE_VIOLATION;
    }
    POINTERS_EACH (char, doubt, result->doubts)
        names_push_format(reasons, "its findings are accepted, but %s", doubt);
    return result->doubts->len > 0 ? CASE_INCONCLUSIVE : CASE_ACCEPTED;
}

void result_accept(struct result *result, const GPtrArray *accepted)
{
    struct conclusion *conclusion = &result->conclusion;
    g_autoptr(GPtrArray) stacks = names_new();
    names_add(stacks, result->stack);
    conclusion_accept(conclusion, accepted, &(struct tested){stacks});
    enum case_outcome outcome = result_weigh(result, accepted, conclusion->reasons);
    result->is_excused = outcome != case_outcome_of(conclusion->verdict);
    if (result->is_excused)
        conclusion->verdict = case_outcome_types[outcome].verdict;
}

enum case_outcome result_outcome(const struct result *result)
{
    return result->is_excused && result_is(result, VERDICT_PASS)
               ? CASE_ACCEPTED
               : case_outcome_of(result->conclusion.verdict);
}
