#include "reports/result/conclusion.h"

#include "base/each.h"
#include "base/names.h"

const char *const acceptance_state_names[] = {
    [ACCEPTANCE_OCCURRED] = "occurred",
    [ACCEPTANCE_ABSENT] = "absent",
    [ACCEPTANCE_UNTESTED] = "untested",
    [ACCEPTANCE_EXPIRED] = "expired",
};

struct conclusion conclusion_new(enum verdict verdict)
{
    return (struct conclusion){verdict, names_new(), names_new(),
                               g_array_new(FALSE, FALSE, sizeof(struct reported_anomaly)),
                               g_array_new(FALSE, FALSE, sizeof(struct applied_acceptance))};
}

void conclusion_clear(struct conclusion *conclusion)
{
    g_ptr_array_unref(conclusion->reasons);
    g_ptr_array_unref(conclusion->notes);
    g_array_unref(conclusion->anomalies);
    g_array_unref(conclusion->acceptances);
}

void conclusion_object(struct conclusion *conclusion, enum verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(conclusion->reasons, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    conclusion->verdict = verdict_worse(conclusion->verdict, verdict);
}

struct anomaly_names conclusion_names(const struct reported_anomaly *anomaly)
{
    return (struct anomaly_names){anomaly_name(anomaly->kind), anomaly->finding,
                                  anomaly->cause.name, anomaly->lineage};
}

GPtrArray *conclusion_kinds(const struct conclusion *conclusion)
{
    GPtrArray *kinds = names_new();
    ARRAY_EACH (struct reported_anomaly, anomaly, conclusion->anomalies)
        names_add(kinds, anomaly_name(anomaly->kind));
    return kinds;
}

GPtrArray *conclusion_findings(const struct conclusion *conclusion, const char *folder)
{
    GPtrArray *firsts = g_ptr_array_new();
    g_autoptr(GHashTable) met = g_hash_table_new(g_str_hash, g_str_equal);
    ARRAY_EACH (struct reported_anomaly, anomaly, conclusion->anomalies) {
        if (g_str_equal(anomaly->folder, folder) && g_hash_table_add(met, (char *)anomaly->finding))
            g_ptr_array_add(firsts, anomaly);
    }
    return firsts;
}

bool conclusion_share_finding(const struct reported_anomaly *a, const struct reported_anomaly *b)
{
    return g_str_equal(a->finding, b->finding) && g_str_equal(a->folder, b->folder);
}

GPtrArray *conclusion_kinds_of(const struct conclusion *conclusion,
                               const struct reported_anomaly *first)
{
    GPtrArray *firsts = g_ptr_array_new();
    bool was_met[ANOMALY_KINDS] = {0};
    ARRAY_EACH (struct reported_anomaly, anomaly, conclusion->anomalies) {
        if (!was_met[anomaly->kind] && conclusion_share_finding(first, anomaly)) {
            was_met[anomaly->kind] = true;
            g_ptr_array_add(firsts, anomaly);
        }
    }
    return firsts;
}

GPtrArray *conclusion_causes_of(const struct conclusion *conclusion,
                                const struct reported_anomaly *first)
{
    GPtrArray *firsts = g_ptr_array_new();
    g_autoptr(GHashTable) met = g_hash_table_new(g_str_hash, g_str_equal);
    ARRAY_EACH (struct reported_anomaly, anomaly, conclusion->anomalies) {
        if (conclusion_share_finding(first, anomaly) &&
            g_hash_table_add(met, (char *)anomaly->cause.name))
            g_ptr_array_add(firsts, anomaly);
    }
    return firsts;
}

static enum acceptance_state state_of(const struct conclusion *conclusion,
                                      const struct acceptance *entry, const struct tested *tested)
{
    if (acceptance_has_expired(entry))
        return ACCEPTANCE_EXPIRED;
    bool is_gap = entry->type == ACCEPTANCE_GAP;
    if (is_gap && names_have(tested->gaps, entry->name))
        return ACCEPTANCE_OCCURRED;
    ARRAY_EACH (struct reported_anomaly, anomaly, conclusion->anomalies) {
        if (acceptance_covers(entry, conclusion_names(anomaly)))
            return ACCEPTANCE_OCCURRED;
    }
    bool was_looked_for = is_gap ? names_have(tested->scenarios, entry->name)
                                 : acceptance_names_stack(entry, tested->stacks);
    return was_looked_for ? ACCEPTANCE_ABSENT : ACCEPTANCE_UNTESTED;
}

void conclusion_accept(struct conclusion *conclusion, const GPtrArray *accepted,
                       const struct tested *tested)
{
    ARRAY_EACH (struct reported_anomaly, anomaly, conclusion->anomalies)
        anomaly->accepted = accepted_anomaly(accepted, conclusion_names(anomaly));
    POINTERS_EACH (struct acceptance, entry, accepted) {
        struct applied_acceptance applied = {entry, state_of(conclusion, entry, tested)};
        g_array_append_val(conclusion->acceptances, applied);
        g_autofree char *kinds = names_join(entry->kinds, ", ");
        if (applied.state == ACCEPTANCE_EXPIRED)
            names_push_format(conclusion->notes, "the entry for %s expired after %s", entry->name,
                              entry->until);
        if (applied.state == ACCEPTANCE_ABSENT)
            names_push_format(
                conclusion->notes,
                "the accepted %s %s did not occur here%s%s; if it is fixed, remove it",
                acceptance_type_names[entry->type], entry->name, *kinds ? " as " : "", kinds);
    }
}
