#include "reports/export/issue_steps.h"

#include "base/each.h"
#include "history/record_stack.h"
#include "history/stream_record.h"
#include "model/planned_fault.h"
#include "model/row.h"
#include "oracles/anomaly/signature.h"
#include "oracles/explain/operands.h"

#include <inttypes.h>
#include <string.h>

enum { CALL_LIMIT = 40, CALL_CHARACTERS = 1200 };

static void add_json(struct page *page, const char *lead, const cJSON *json)
{
    g_autofree char *text = cJSON_PrintUnformatted(json);
    if (!text)
        return;
    page_text(page, NULL, "%s", lead);
    page_code(page, NULL, text);
}

static void describe_call(GString *text, const struct record *record, const struct operation *op)
{
    const char *call = record_library_call(record, op);
    g_autofree char *operands = operands_describe(record, op);
    g_string_append_printf(text, "%s, %s %" PRId64 "%s%s\n", op->actor, op_name(op->kind), op->id,
                           op->handle ? ", on a handle at version " : "",
                           op->handle ? op->handle : "");
    if (call)
        g_string_append_printf(text, "    %s\n", call);
    if (operands)
        g_string_append_printf(text, "    with %.*s\n", CALL_CHARACTERS, operands);
    if (op->kind == OP_TIME_TRAVEL && op->version)
        g_string_append_printf(text, "    to version %s\n", op->version);
    g_autoptr(GPtrArray) hits = signature_hits(record, op);
    POINTERS_EACH (struct recorded_fault, fault, hits)
        g_string_append_printf(text, "    hit by the fault %s\n",
                               planned_fault_label(fault->planned));
    const char *message = record_error(record, op);
    g_string_append_printf(text, "    -> %s%s%.*s\n", outcome_names[op->outcome],
                           *message ? ": " : "", (int)MIN(strcspn(message, "\n"), CALL_CHARACTERS),
                           message);
}

static int compare_beginnings(const void *a, const void *b)
{
    const struct operation *left = *(const struct operation *const *)a;
    const struct operation *right = *(const struct operation *const *)b;
    return (left->begin_us > right->begin_us) - (left->begin_us < right->begin_us);
}

/* Reads change nothing, so only those of the stories are listed. */
static GPtrArray *list_calls(const struct record *record, const cJSON *witnesses)
{
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    int64_t last_us = 0;
    JSON_EACH (id, witnesses) {
        const struct operation *op = record_operation(record, (int64_t)id->valuedouble);
        g_hash_table_add(told, (void *)op);
        last_us = MAX(last_us, op ? op->end_us : 0);
    }
    GPtrArray *calls = g_ptr_array_new();
    ARRAY_EACH (struct operation, op, record->operations) {
        if (g_hash_table_contains(told, op) ||
            (!op_only_reads(op->kind) && (last_us == 0 || op->begin_us <= last_us)))
            g_ptr_array_add(calls, op);
    }
    g_ptr_array_sort(calls, compare_beginnings);
    return calls;
}

static void add_calls(struct page *page, const struct record *record, const cJSON *witnesses)
{
    g_autoptr(GPtrArray) calls = list_calls(record, witnesses);
    guint skipped = calls->len - MIN(calls->len, CALL_LIMIT);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = skipped; i < calls->len; i++)
        describe_call(text, record, calls->pdata[i]);
    page_text(page, NULL, "The calls, in the order in which they began:");
    page_code(page, NULL, g_strchomp(text->str));
    if (skipped > 0)
        page_text(page, NULL, "%u earlier calls are left out. A shrunk case has fewer.", skipped);
}

static void add_fault(struct page *page, const struct record *record,
                      const struct recorded_fault *fault)
{
    const cJSON *planned = fault->planned;
    const char *step = json_text(planned, "step");
    const char *reply = json_text(planned, "reply");
    g_autofree char *targets = json_join(json_get(planned, "target"));
    g_autofree char *effect = planned_fault_effect(record->plan, planned);
    page_text(
        page, NULL, "Fault: %s%s%s%s%s, %" PRId64 " time%s (%s).%s", planned_fault_label(planned),
        step ? " at a request of the step " : "", step ? step : "", *targets ? ", on " : "",
        targets, fault->hits, fault->hits == 1 ? "" : "s", effect,
        planned_fault_is_unfair(record->plan, planned) ? " No correct server does this." : "");
    if (reply)
        add_json(page, "A proxy gave the client this reply:",
                 json_get(json_get(json_get(record->plan, "stack"), "replies"), reply));
}

static void add_fixed_table(struct page *page, const cJSON *workload)
{
    g_autoptr(cJSON) columns = row_columns();
    add_json(page,
             json_bool(workload, "partitioned")
                 ? "The table is partitioned by part, and has these columns:"
                 : "The table has no partitions, and these columns:",
             columns);
    page_text(page, NULL,
              "A call's \"keys\" are values of the column key. It writes one row for each, or "
              "finds its rows by them: its predicate or join tests only that column.");
}

void issue_add_steps(struct page *page, const struct record *record, const cJSON *witnesses)
{
    const cJSON *scenario = json_get(record->plan, "scenario");
    int faults = 0;
    page_heading(page, 2, NULL, "How to bring it about");
    add_json(page, "The table has the columns key and write_id, of type long, and is otherwise:",
             json_get(scenario, "table"));
    if (!record->statements && !stream_record_stream(record))
        add_fixed_table(page, json_get(scenario, "workload"));
    add_json(page, "The stream:", stream_record_stream(record));
    add_calls(page, record, witnesses);
    ARRAY_EACH (struct recorded_fault, fault, record->faults) {
        faults += fault->hits > 0;
        if (fault->hits > 0)
            add_fault(page, record, fault);
    }
    if (faults == 0)
        page_text(page, NULL, "No fault was injected.");
}
