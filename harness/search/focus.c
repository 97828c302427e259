#include "search/focus.h"

#include "base/each.h"
#include "base/names.h"
#include "history/record.h"
#include "model/request_faults.h"

static struct record *open_record(const struct target *target)
{
    struct error ignored; /* it has just been judged, and a guess may fail */
    return record_open_case(target->folder, &ignored);
}

/* False if no hit of it lies in an operation of its sender. */
static bool add_pinned(cJSON *faults, const struct record *record, const struct plan_fault *fault)
{
    int before = cJSON_GetArraySize(faults);
    sqlite3_stmt *hits = sql_query(
        record->sql,
        "SELECT o.id, o.actor, (SELECT count(*) FROM requests e WHERE e.client = r.client"
        "    AND e.step = r.step AND e.id <= r.id AND e.begin_us >= o.begin_us"
        "    AND (NOT ?2 OR e.status = 0 OR e.status / 100 = 2))"
        " FROM fault_hits h JOIN requests r ON r.id = h.request"
        " JOIN operations o ON o.actor = h.node AND r.begin_us BETWEEN o.begin_us AND o.end_us"
        " WHERE h.fault = ?1 ORDER BY h.rowid",
        "ii", (int64_t)fault->id, (int64_t)request_fault_has(fault->name, TRAIT_ON_REPLY));
    while (sql_next(record->sql, hits)) {
        cJSON *pinned = json_push_object(faults);
        json_merge(pinned, fault->json);
        json_set_int(pinned, "operation", sql_int(hits, 0));
        json_set_int(pinned, "from", MIN(fault->from, sql_int(hits, 0)));
        json_set_text(pinned, "target", sql_text(hits, 1));
        json_set_int(pinned, "nth", sql_int(hits, 2));
        json_set_int(pinned, "every", 1);
        json_set_int(pinned, "times", 1);
    }
    return cJSON_GetArraySize(faults) > before;
}

cJSON *focus_pin_faults(const struct target *target)
{
    cJSON *scenario = plan_to_scenario(target->plan);
    cJSON *faults = json_set(scenario, "faults", cJSON_CreateArray());
    g_autoptr(record_t) record = open_record(target);
    ARRAY_EACH (struct plan_fault, fault, target->plan->faults) {
        if (!record || request_fault_has(fault->name, TRAIT_SPANS) ||
            fault->family != FAMILY_REQUEST || !add_pinned(faults, record, fault))
            cJSON_AddItemToArray(faults, cJSON_Duplicate(fault->json, true));
    }
    return scenario;
}

static void add_witnesses(GHashTable *kept, const struct record *record, const GArray *ids,
                          enum focus focus)
{
    const struct operation *blamed =
        ids->len > 0 ? record_operation(record, g_array_index(ids, int64_t, 0)) : NULL;
    ARRAY_EACH (int64_t, id, ids)
        g_hash_table_add(kept, GINT_TO_POINTER(*id));
    ARRAY_EACH (struct operation, op, record->operations) {
        bool is_earlier = blamed && op->begin_us <= blamed->end_us;
        if (is_earlier &&
            (focus == FOCUS_PAST || (focus == FOCUS_NEIGHBOURS && !op_only_reads(op->kind) &&
                                     op->end_us >= blamed->begin_us)))
            g_hash_table_add(kept, GINT_TO_POINTER(op->id));
    }
}

static bool can_meet(const cJSON *fault, const cJSON *ops)
{
    JSON_EACH (op, ops) {
        int64_t id = json_int(op, "id");
        if (json_int_or(fault, "operation", id) == id && id >= json_int(fault, "from") &&
            id <= json_int(fault, "to"))
            return true;
    }
    return false;
}

cJSON *focus_on(const struct target *target, const cJSON *scenario, enum focus focus)
{
    g_autoptr(record_t) record = open_record(target);
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    const GPtrArray *kinds = record ? target->kinds : NULL;
    POINTERS_EACH (char, kind, kinds) {
        const struct reported_anomaly *anomaly =
            (struct reported_anomaly *)target->result->conclusion.anomalies->data;
        while (!g_str_equal(anomaly_name(anomaly->kind), kind))
            anomaly++;
        add_witnesses(kept, record, anomaly->witness->operations, focus);
    }
    cJSON *smaller = cJSON_Duplicate(scenario, true);
    cJSON *ops = json_set(smaller, "operations", cJSON_CreateArray());
    cJSON *faults = json_set(smaller, "faults", cJSON_CreateArray());
    JSON_EACH (op, json_get(scenario, "operations")) {
        int64_t id = json_int(op, "id");
        if (id == 0 || g_hash_table_contains(kept, GINT_TO_POINTER(id)))
            cJSON_AddItemToArray(ops, cJSON_Duplicate(op, true));
    }
    JSON_EACH (fault, json_get(scenario, "faults")) {
        if (can_meet(fault, ops))
            cJSON_AddItemToArray(faults, cJSON_Duplicate(fault, true));
    }
    return smaller;
}
