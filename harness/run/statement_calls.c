#include "base/each.h"
#include "base/names.h"
#include "history/statement_history.h"
#include "model/statement/edits.h"
#include "model/statement/naming.h"
#include "model/statement/statement.h"
#include "model/statement/value.h"
#include "run/calls.h"

static cJSON *table_of(const struct actor *actor)
{
    return actor->node->cluster->plan->table;
}

/* False if the statement needs a column that is not among those. */
static bool fit(struct actor *actor, const cJSON *names)
{
    g_autoptr(cJSON) columns = cJSON_CreateObject();
    JSON_EACH (name, names) {
        if (json_get(json_get(table_of(actor), "types"), name->valuestring))
            json_set_bool(columns, name->valuestring, true);
    }
    naming_fit_values(actor->statement, columns);
    return naming_fits(actor->statement, columns);
}

/* A creation has no handle. */
static void fit_to_new_table(struct actor *actor)
{
    g_autoptr(cJSON) names = cJSON_CreateArray();
    JSON_EACH (column, json_get(table_of(actor), "columns"))
        json_push_text(names, json_text(column, "name"));
    fit(actor, names);
}

/* An operation that is not in the plan has no operands, but for its number of `rows`. */
static void invoke(struct actor *actor)
{
    struct error checked;
    const struct plan_op *op = &actor->op;
    struct history *history = actor->node->cluster->history;
    g_autoptr(cJSON) spelled = op->json ? cJSON_Duplicate(op->json, true) : cJSON_CreateObject();
    json_set_int(spelled, "id", op->id);
    json_set_text(spelled, "actor", op->actor);
    json_set_text(spelled, "kind", op_name(op->kind));
    for (int i = 0; i < op->rows; i++)
        json_push_object(json_array_at(spelled, "values"));
    history_invoke(history, op->id, actor->node->name, op->kind, actor->phase, NULL);
    statement_history_invoke(history, op->id, spelled);
    actor->statement = statement_resolve(table_of(actor), spelled, &checked);
    g_assert(actor->statement);
    if (op->kind == OP_CREATE)
        fit_to_new_table(actor);
}

static bool take_handle(struct actor *actor, const struct reply *reply, bool *fits,
                        struct error *error)
{
    if (!json_get(reply->header, "names"))
        return node_blame(actor->node, "load the table", "its reply has no names", error);
    *fits = fit(actor, json_get(reply->header, "names"));
    return true;
}

static cJSON *new_read(const struct actor *actor, const struct read_request *request)
{
    cJSON *call = cluster_new_call(actor->node->cluster, "query");
    cJSON *query = json_set(call, "statement", json_literal("{'kind': 'read'}"));
    for (const char *const *key = NAMES("where", "columns", "aggregates", "ref"); *key; key++)
        json_set_copy(query, *key, json_get(actor->statement, *key));
    if (op_only_reads(actor->op.kind))
        json_set_copy(query, "options", json_get(actor->statement, "options"));
    json_set_text(call, "from", reads_origin_names[request->from]);
    json_set_any_text(call, "version", request->version);
    return call;
}

static void record_read(const struct actor *actor, const struct reply *reply, enum read_scope scope,
                        const char *version)
{
    struct history *history = actor->node->cluster->history;
    history_begin_read(history, actor->op.id, actor->node->name, scope, version);
    statement_history_answer(history, json_get(reply->header, "names"), reply->lines);
}

/* Only a recompute has none of its own. */
static const char *derive_rows(struct actor *actor, const GPtrArray *lines)
{
    struct error ignored; /* the oracles judge the read */
    if (!lines)
        return NULL;
    const cJSON *types = json_get(table_of(actor), "types");
    struct reference *reference = reference_open(types, 0);
    cJSON *values = json_set(actor->statement, "values", cJSON_CreateArray());
    POINTERS_EACH (char, line, lines) {
        g_autoptr(cJSON) read = cJSON_Parse(line);
        g_autoptr(cJSON) row = cJSON_IsObject(read) ? value_exact_row(types, read, &ignored) : NULL;
        g_autoptr(cJSON) assigned = row ? edits_assign(reference, actor->statement, row) : NULL;
        JSON_EACH (value, assigned)
            json_set_copy(row, value->string, value);
        if (assigned)
            cJSON_AddItemToArray(values, g_steal_pointer(&row));
    }
    bool ok = reference_check(reference, &ignored) && cJSON_GetArraySize(values) == (int)lines->len;
    reference_close(reference);
    return ok ? NULL : "it could not compute new rows from those that it saw";
}

static void record_write(struct actor *actor)
{
    statement_history_send(actor->node->cluster->history, actor->op.id,
                           json_get(actor->statement, "values"));
}

static cJSON *new_write(const struct actor *actor)
{
    enum op_kind kind = statement_kind(actor->statement);
    cJSON *call = cluster_new_call(actor->node->cluster, "execute");
    cJSON *sent = json_set(call, "statement", cJSON_Duplicate(actor->statement, true));
    json_set_long(call, "operation", actor->op.id);
    json_set_text(sent, "kind", op_name(op_for_driver(kind)));
    json_set_any_text(sent, "version", actor->target);
    if (op_reads_first(kind)) {
        cJSON_DeleteItemFromObject(sent, "set");
        cJSON_DeleteItemFromObject(sent, "add");
    }
    return call;
}

static bool adds_rows(const struct actor *actor)
{
    return json_first(json_get(actor->statement, "values")) && !json_get(actor->statement, "ref");
}

const struct calls statement_calls = {invoke,      take_handle,  new_read,  record_read,
                                      derive_rows, record_write, new_write, adds_rows};
