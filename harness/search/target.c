#include "search/target.h"

#include "base/each.h"
#include "base/names.h"
#include "oracles/anomaly/signature.h"
#include "reports/result/result_of_case.h"
#include "run/worker/folder.h"

bool target_open(struct target *target, const char *folder, const GPtrArray *kinds,
                 struct error *error)
{
    *target = (struct target){folder, .kinds = names_new()};
    if (!(target->plan = folder_read_plan(folder, error)) ||
        !(target->result = result_of_case(folder, error)))
        return false;
    if (!result_is(target->result, VERDICT_VIOLATION))
        return error_input(error, "%s is no violation: its verdict is \"%s\"", folder,
                           verdict_names[target->result->conclusion.verdict]);
    g_autoptr(GPtrArray) shown = conclusion_kinds(&target->result->conclusion);
    POINTERS_EACH (char, kind, kinds->len ? kinds : shown) {
        if (names_find(names_of(shown), kind) < 0)
            return names_refuse(names_of(shown), "anomaly", kind, error) ||
                   error_prefix(error, "--kind, for %s", folder);
        names_add(target->kinds, kind);
    }
    return true;
}

void target_close(struct target *target)
{
    g_clear_pointer(&target->plan, plan_free);
    g_clear_pointer(&target->result, result_unref);
    g_clear_pointer(&target->kinds, g_ptr_array_unref);
}

/* With `operation` NULL, the first of that kind. */
static const struct reported_anomaly *find_kind(const struct result *result, const char *kind,
                                                const char *operation)
{
    ARRAY_EACH (struct reported_anomaly, anomaly, result ? result->conclusion.anomalies : NULL) {
        g_auto(signature_parts_t) parts = signature_parse(anomaly->finding);
        if (g_str_equal(anomaly_name(anomaly->kind), kind) &&
            (!operation || !g_strcmp0(parts.operation, operation)))
            return anomaly;
    }
    return NULL;
}

guint target_count_shown(const struct target *target, const struct result *result)
{
    guint count = 0;
    POINTERS_EACH (char, kind, target->kinds) {
        g_auto(signature_parts_t) parts =
            signature_parse(find_kind(target->result, kind, NULL)->finding);
        count += find_kind(result, kind, target->plan->table ? parts.operation : NULL) != NULL;
    }
    return count;
}
