#include "run/statement_calls.h"

#include "base/each.h"
#include "base/names.h"
#include "history/statement_history.h"
#include "model/statement/edits.h"
#include "model/statement/naming.h"
#include "model/statement/statement.h"
#include "model/statement/value.h"

static const cJSON *types_of(const struct cluster *cluster)
{
    return json_get(cluster->plan->table, "types");
}

cJSON *statement_calls_invoke(const struct cluster *cluster, const struct plan_op *op)
{
    struct error checked;
    g_autoptr(cJSON) spelled = op->json ? cJSON_Duplicate(op->json, true) : cJSON_CreateObject();
    json_set_int(spelled, "id", op->id);
    json_set_text(spelled, "actor", op->actor);
    json_set_text(spelled, "kind", op_name(op->kind));
    for (int i = 0; i < op->rows; i++)
        json_push_object(json_array_at(spelled, "values"));
    statement_history_invoke(cluster->history, op->id, spelled);
    cJSON *statement = statement_resolve(cluster->plan->table, spelled, &checked);
    g_assert(statement);
    return statement;
}

bool statement_calls_fit(const struct cluster *cluster, cJSON *statement, const cJSON *names)
{
    g_autoptr(cJSON) columns = cJSON_CreateObject();
    JSON_EACH (name, names) {
        if (json_get(types_of(cluster), name->valuestring))
            json_set_bool(columns, name->valuestring, true);
    }
    naming_fit_values(statement, columns);
    return naming_fits(statement, columns);
}

bool statement_calls_recompute(const struct cluster *cluster, cJSON *statement,
                               const GPtrArray *lines)
{
    struct error ignored; /* the oracles judge the read */
    struct reference *reference = reference_open(types_of(cluster), 0);
    cJSON *values = json_set(statement, "values", cJSON_CreateArray());
    POINTERS_EACH (char, line, lines) {
        g_autoptr(cJSON) read = cJSON_Parse(line);
        g_autoptr(cJSON) row =
            cJSON_IsObject(read) ? value_exact_row(types_of(cluster), read, &ignored) : NULL;
        g_autoptr(cJSON) assigned = row ? edits_assign(reference, statement, row) : NULL;
        JSON_EACH (value, assigned)
            json_set_copy(row, value->string, value);
        if (assigned)
            cJSON_AddItemToArray(values, g_steal_pointer(&row));
    }
    bool ok = reference_check(reference, &ignored) && cJSON_GetArraySize(values) == (int)lines->len;
    reference_close(reference);
    return ok;
}

cJSON *statement_calls_query(const struct cluster *cluster, const cJSON *statement,
                             const struct read_request *request)
{
    cJSON *call = cluster_new_call(cluster, "query");
    cJSON *query = json_set(call, "statement", json_literal("{'kind': 'read'}"));
    bool is_read = op_only_reads(statement_kind(statement));
    for (const char *const *key = NAMES("where", "columns", "aggregates", "ref"); *key; key++)
        json_set_copy(query, *key, json_get(statement, *key));
    json_set_copy(query, "options", is_read ? json_get(statement, "options") : NULL);
    json_set_text(call, "from", reads_origin_names[request->from]);
    json_set_any_text(call, "version", request->version);
    return call;
}

cJSON *statement_calls_execute(const struct cluster *cluster, int64_t op, const cJSON *statement,
                               const char *target)
{
    cJSON *call = cluster_new_call(cluster, "execute");
    cJSON *sent = json_set(call, "statement", cJSON_Duplicate(statement, true));
    json_set_long(call, "operation", op);
    json_set_text(sent, "kind", op_name(op_for_driver(statement_kind(statement))));
    json_set_any_text(sent, "version", target);
    if (op_reads_first(statement_kind(statement))) {
        cJSON_DeleteItemFromObject(sent, "set");
        cJSON_DeleteItemFromObject(sent, "add");
    }
    return call;
}
