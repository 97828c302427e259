#include "search/target.h"

#include "base/each.h"
#include "base/names.h"
#include "oracles/anomaly/signature.h"
#include "reports/result/result_of_case.h"
#include "run/worker/folder.h"

#include <string.h>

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

/* The third field of its signature, for the caller to free. */
static char *subject_of(const struct reported_anomaly *anomaly)
{
    struct signature_parts parts = signature_parse(anomaly->finding);
    g_autofree char *stack = parts.stack;
    g_autofree char *kind = parts.kind;
    g_auto(GStrv) fields = g_strsplit(anomaly->finding + (stack ? strlen(stack) : 0), "/", -1);
    return g_strdup(g_strv_length(fields) > 2 ? fields[2] : "");
}

static const struct reported_anomaly *find_kind(const struct result *result, const char *kind,
                                                const char *subject)
{
    ARRAY_EACH (struct reported_anomaly, anomaly, result ? result->conclusion.anomalies : NULL) {
        g_autofree char *own = subject ? subject_of(anomaly) : NULL;
        if (g_str_equal(anomaly_name(anomaly->kind), kind) && g_strcmp0(own, subject) == 0)
            return anomaly;
    }
    return NULL;
}

guint target_count_shown(const struct target *target, const struct result *result)
{
    guint count = 0;
    POINTERS_EACH (char, kind, target->kinds) {
        g_autofree char *subject =
            target->plan->table ? subject_of(find_kind(target->result, kind, NULL)) : NULL;
        count += find_kind(result, kind, subject) != NULL;
    }
    return count;
}
