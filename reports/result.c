#include "reports/result.h"

#include "base/each.h"
#include "base/names.h"
#include "plan/request_faults.h"
#include "reports/stream.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum verdict result_verdict(const cJSON *result)
{
    return MAX(names_find(verdict_names, json_text(result, "verdict")), 0);
}

static void add_versions(cJSON *result, const struct record *record)
{
    const cJSON *stack = json_get(record->plan, "stack");
    cJSON *versions = cJSON_AddObjectToObject(result, "versions");
    json_merge(versions, json_get(json_get(json_get(stack, "driver"), "packages"), "versions"));
    JSON_EACH (service, json_get(stack, "services"))
        json_merge(versions, json_get(json_get(service, "packages"), "versions"));
    sqlite3_stmt *query = sql_query(
        record->sql, "SELECT package, version FROM versions WHERE package IS NOT NULL", "");
    while (sql_next(record->sql, query))
        json_set_text(versions, sql_text(query, 0), sql_text(query, 1));
}

/* Operations, outcomes, what reads saw and the order of commits: no times, files or version ids. */
static void add_digest(cJSON *result, const struct record *record)
{
    g_autoptr(GString) text = g_string_new(NULL);
    POINTERS_EACH (struct operation, op, record->operations) {
        struct digest rows = {0};
        if (op->phase > PHASE_LOAD && op->outcome != OUTCOME_OK)
            continue; /* how often the audit tried is a matter of time */
        ARRAY_EACH (struct trace, row, op->rows)
            digest_add(&rows, row, 1);
        g_string_append_printf(text, "%" PRId64 " %s %s %s %" PRIx64 "\n", op->id, op->actor,
                               op_kind_names[op->kind], outcome_names[op->outcome], rows.sum);
    }
    uint64_t reads = 0; /* a sum, since the order in which reads ended is a matter of time */
    POINTERS_EACH (struct read, read, record->reads) {
        struct trace summary = {read->op->id, record_position(record, read->version),
                                read->digest.count, read->digest.sum};
        reads += trace_hash(&summary);
    }
    ARRAY_EACH (struct commit, commit, record->commits)
        g_string_append_printf(text, "%" PRId64 "\n", commit->op);
    g_autofree char *hex =
        g_strdup_printf("%016" PRIx64, XXH3_64bits_withSeed(text->str, text->len, reads));
    json_set_text(result, "history_digest", hex);
}

static void bump(cJSON *object, const char *key, bool condition)
{
    json_set_int(object, key, json_int(object, key) + condition);
}

static void add_successes(cJSON *object, const struct operation *op)
{
    bool ok = op && op->outcome == OUTCOME_OK;
    bump(object, "writes_ok", ok && !op_only_reads(op->kind));
    bump(object, "reads_ok", ok && op_only_reads(op->kind));
}

static bool ended_during(const struct operation *op, const struct recorded_fault *fault)
{
    return op->end_us >= fault->begin_us && op->end_us <= fault->end_us;
}

/* The operations of the load. Those of the set-up and the audit would flatter it. */
static void add_counts(cJSON *result, const struct record *record)
{
    cJSON *counts = cJSON_AddObjectToObject(result, "counts");
    cJSON *during = cJSON_AddObjectToObject(result, "during_faults");
    cJSON *between = cJSON_AddObjectToObject(result, "between_faults");
    cJSON *kinds = cJSON_AddObjectToObject(result, "operations");
    for (const char *const *key =
             NAMES("writes_ok", "writes_failed", "writes_unknown", "reads_ok", "reads_failed");
         *key; key++)
        json_set_int(counts, *key, 0);
    json_set_int(counts, "versions", record->commits->len);
    add_successes(during, NULL);
    add_successes(between, NULL);
    POINTERS_EACH (struct operation, op, record->operations) {
        if (op->phase != PHASE_LOAD)
            continue;
        bool writes = !op_only_reads(op->kind);
        bool under_fault = false;
        add_successes(counts, op);
        bump(counts, "writes_failed", writes && op->outcome == OUTCOME_FAIL);
        bump(counts, "writes_unknown", writes && op->outcome == OUTCOME_UNKNOWN);
        bump(counts, "reads_failed", !writes && op->outcome != OUTCOME_OK);
        ARRAY_EACH (struct recorded_fault, fault, record->faults)
            under_fault |= ended_during(op, fault);
        add_successes(under_fault ? during : between, op);
        const char *kind = op_kind_names[op->kind];
        cJSON *tally =
            json_get(kinds, kind) ? json_get(kinds, kind) : cJSON_AddObjectToObject(kinds, kind);
        for (int outcome = 0; outcome_names[outcome]; outcome++)
            bump(tally, outcome_names[outcome], (int)op->outcome == outcome);
    }
}

static void add_faults(cJSON *result, const struct record *record)
{
    cJSON *faults = cJSON_AddArrayToObject(result, "faults");
    cJSON *not_injected = cJSON_AddArrayToObject(result, "not_injected");
    ARRAY_EACH (struct recorded_fault, fault, record->faults) {
        const char *family = json_text(fault->planned, "family");
        cJSON *entry = json_push_object(faults);
        for (const char *const *key = NAMES("family", "name", "target", "step", "rival"); *key;
             key++)
            json_set_copy(entry, *key, json_get(fault->planned, *key));
        json_set_int(entry, "hits", fault->hits);
        if (request_fault_has(json_text(fault->planned, "name"), TRAIT_UNFAIR))
            json_set_bool(entry, "breaks_contract", true);
        if (fault->skipped) {
            json_set_text(entry, "skipped", fault->skipped);
            json_push_once(not_injected, family);
        }
        add_successes(entry, NULL);
        POINTERS_EACH (struct operation, op, record->operations) {
            if (op->phase == PHASE_LOAD && ended_during(op, fault))
                add_successes(entry, op);
        }
    }
}

static void add_properties(cJSON *result, const struct record *record,
                           const struct judgement *judgement)
{
    cJSON *properties = cJSON_AddObjectToObject(result, "properties");
    int64_t broken[PROPERTY_COUNT] = {0};
    for (int kind = 0; kind < ANOMALY_KINDS; kind++)
        broken[anomaly_property(kind)] += judgement->anomalies->counts[kind];
    for (int property = 0; property < PROPERTY_COUNT; property++) {
        if (!property_applies(record, property))
            continue;
        cJSON *entry = cJSON_AddObjectToObject(properties, property_names[property]);
        const char *status = judgement->evidence[property] ? "held" : "untested";
        if (broken[property])
            status = "violated";
        json_set_text(entry, "status",
                      property_is_claimed(record, property) ? status : "unclaimed");
        json_set_int(entry, "checks", judgement->evidence[property]);
        json_set_int(entry, "anomalies", broken[property]);
    }
}

static void add_anomalies(cJSON *result, const struct judgement *judgement)
{
    cJSON *anomalies = cJSON_AddArrayToObject(result, "anomalies");
    POINTERS_EACH (struct anomaly, anomaly, judgement->anomalies->listed) {
        cJSON *entry = json_push_object(anomalies);
        json_set_text(entry, "kind", anomaly_kind_names[anomaly->kind]);
        json_set_text(entry, "finding", anomaly->finding);
        json_set_text(entry, "case", ".");
        json_set_text(entry, "explanation", anomaly->explanation);
        json_set_copy(entry, "witness", anomaly->witness);
    }
}

static void add_course(cJSON *result, const struct record *record)
{
    bool is_lockstep = json_is(json_get(record->plan, "scenario"), "schedule", "lockstep");
    const char *inexact = json_text(record->facts, "inexact");
    json_set_bool(result, "complete", json_is(record->facts, "ending", "complete"));
    json_set_text(result, "schedule", is_lockstep ? "lockstep" : "free");
    json_set_bool(result, "exact", is_lockstep && !inexact);
    if (inexact)
        json_set_text(result, "inexact", inexact);
}

static int64_t duration_ms(const struct record *record)
{
    int64_t last_us = 0;
    POINTERS_EACH (struct operation, op, record->operations)
        last_us = MAX(last_us, op->end_us == NEVER_US ? op->begin_us : op->end_us);
    return last_us / 1000;
}

cJSON *result_of_case(const char *folder, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, "history.sqlite", NULL);
    g_autoptr(record_t) record = record_open(path, error);
    g_autoptr(judgement_t) judgement = record ? judge(record, error) : NULL;
    if (!judgement)
        return NULL;
    g_autoptr(cJSON) result = cJSON_CreateObject();
    json_set_int(result, "format", RESULT_FORMAT);
    json_set_text(result, "verdict", verdict_names[judgement->verdict]);
    json_set_copy(result, "reasons", judgement->reasons);
    json_set_text(result, "name", json_text(record->plan, "name"));
    json_set_text(result, "stack", json_text(record->plan, "stack_name"));
    json_set_text(result, "seed", json_text(record->plan, "seed"));
    add_versions(result, record);
    json_set_int(result, "cases", 1);
    add_digest(result, record);
    json_set_text(result, "sandbox", json_text(record->facts, "sandbox"));
    add_course(result, record);
    json_set_int(result, "duration_ms", duration_ms(record));
    add_counts(result, record);
    add_faults(result, record);
    if (judgement->flow)
        stream_add_to_result(result, judgement->flow);
    add_properties(result, record, judgement);
    add_anomalies(result, judgement);
    return sql_check(record->sql, error) ? g_steal_pointer(&result) : NULL;
}
