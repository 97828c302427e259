#include "run/table/audit.h"

#include "base/each.h"
#include "base/progress.h"
#include "run/reads.h"
#include "run/table/sample.h"

bool audit_read(struct table_load *table_load, struct plan_op op, struct error *error)
{
    int attempts = 0;
    do {
        if (!table_load_perform_extra(table_load, table_load->auditor, op, error))
            return false;
    } while (table_load->auditor->outcome != OUTCOME_OK && ++attempts < READS_AUDIT_ATTEMPTS);
    return true;
}

static bool choose_versions(struct history *history, GPtrArray *versions, struct error *error)
{
    guint retained = versions->len;
    g_autoptr(record_t) record = history_record(history, error);
    if (!record)
        return false;
    sample_versions(record, versions);
    g_autofree char *skipped = g_strdup_printf("%u", retained - versions->len);
    if (versions->len < retained)
        history_fact(history, "audit_skipped", skipped);
    progress_note("auditing: reading %u of %u versions", versions->len, retained);
    return true;
}

bool audit_table(void *context, struct audit *audit, struct error *error)
{
    struct table_load *table_load = context;
    struct runner *runner = table_load->runner;
    const char *travel =
        runner->cluster.plan->table ? "statement:time-travel" : op_name(OP_TIME_TRAVEL);
    if (audit->is_wedged || !node_can(table_load->auditor->node, travel))
        return true;
    if (!choose_versions(runner->cluster.history, audit->versions, error))
        return false;
    bool has_feed = operations_include(runner->cluster.plan->ops, OP_CHANGES);
    POINTERS_EACH (char, version, audit->versions) {
        if (!audit_read(table_load, (struct plan_op){.kind = OP_TIME_TRAVEL, .version = version},
                        error) ||
            (has_feed &&
             !audit_read(table_load, (struct plan_op){.kind = OP_CHANGES, .version = version},
                         error)))
            return false;
    }
    return true;
}
