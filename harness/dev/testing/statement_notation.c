#include "dev/testing/statement_notation.h"

#include "base/names.h"
#include "dev/testing/testing.h"
#include "history/statement_history.h"
#include "model/statement/statement.h"
#include "spec/plan/statements.h"

enum { TICK_US = 1000 };

struct writer {
    struct history *history;
    cJSON *table; /* resolved */
    cJSON *log;
    GArray *born_us; /* of each version */
    GString *script;
    int64_t now_us;
};

static const char *const own_keys[] = {
    "handle", "ends",  "commits", "untagged", "marked", "gives", "read",  "names", "at",
    "to",     "shows", "damaged", "unlogged", "absent", "table", "error", NULL};

static char *version_of(int64_t number)
{
    return g_strdup_printf("%d", (int)number);
}

static int newest_of(const struct writer *writer)
{
    return (int)writer->born_us->len - 1;
}

static void add_commit(struct writer *writer, const cJSON *op, int64_t id)
{
    g_array_append_val(writer->born_us, writer->now_us);
    if (json_bool(op, "unlogged"))
        return;
    cJSON *entry = json_push_object(writer->log);
    json_set_bool(entry, "retained", true);
    json_set_long(entry, "version", newest_of(writer));
    if (newest_of(writer) > 0)
        json_set_long(entry, "parent", newest_of(writer) - 1);
    if (!json_bool(op, "untagged"))
        json_set_long(entry, "operation", id);
    if (json_get(op, "shows"))
        json_set_long(entry, "shows", json_int(op, "shows"));
    json_set_copy(entry, "table", json_get(op, "table"));
    json_set_bool(entry, "absent", json_is(op, "kind", "drop") || json_bool(op, "absent"));
    if (json_bool(op, "damaged")) {
        json_set(entry, "damaged", testing_json("[{'path': 'file', 'expected_bytes': '1'}]"));
        json_set_bool(entry, "retained", false);
    }
}

static void add_read(struct writer *writer, const cJSON *op, int64_t id, const char *version)
{
    bool is_first_step = json_get(op, "read") != NULL;
    enum read_scope scope = is_first_step                        ? READ_KEYS
                            : json_is(op, "kind", "time-travel") ? READ_VERSION
                                                                 : READ_HEAD;
    g_autoptr(GPtrArray) lines = names_new();
    JSON_EACH (row, json_get(op, is_first_step ? "read" : "gives"))
        g_ptr_array_add(lines, cJSON_PrintUnformatted(row));
    history_begin_read(writer->history, id, "actor", scope, version);
    statement_history_answer(writer->history, json_get(op, "names"), lines);
    g_string_append_printf(writer->script, "UPDATE reads SET end_us = %d WHERE operation = %d;",
                           (int)writer->now_us, (int)id);
}

static void add_write(struct writer *writer, const cJSON *op, const cJSON *spelled,
                      const char *handle)
{
    struct error error;
    int64_t id = json_int(spelled, "id");
    g_autoptr(cJSON) statement = statement_resolve(writer->table, spelled, &error);
    g_autofree char *target = version_of(json_int(op, "to"));
    REQUIRE(statement, &error);
    history_write(writer->history, id, handle, NULL);
    statement_history_send(writer->history, id,
                           json_get(op, "gives") ? json_get(op, "gives")
                                                 : json_get(statement, "values"));
    if (json_get(op, "to"))
        history_target(writer->history, id, target);
    bool commits = !json_is(op, "ends", "fail") && !json_is(op, "kind", "pass-time");
    for (int64_t left = json_int_or(op, "commits", commits); left > 0; left--)
        add_commit(writer, op, id);
}

static void add_op(struct writer *writer, const cJSON *op, const cJSON *spelled)
{
    int64_t id = json_int(spelled, "id");
    enum op_kind kind = statement_kind(op);
    bool is_silent = json_bool(op, "untagged");
    int outcome = MAX(names_find(outcome_names, json_text(op, "ends")), OUTCOME_OK);
    int64_t handle = json_int_or(op, "handle", newest_of(writer));
    int64_t begin_us = handle < newest_of(writer)
                           ? g_array_index(writer->born_us, int64_t, handle) + 2
                           : writer->now_us + 3;
    g_autofree char *handle_version = is_silent || kind == OP_CREATE ? NULL : version_of(handle);
    writer->now_us += TICK_US;
    history_invoke(writer->history, id, "actor", kind, PHASE_LOAD, NULL);
    statement_history_invoke(writer->history, id, spelled);
    if (json_get(op, "read"))
        add_read(writer, op, id, handle_version);
    if (!op_only_reads(kind))
        add_write(writer, op, spelled, handle_version);
    g_autofree char *version = is_silent || outcome != OUTCOME_OK
                                   ? NULL
                                   : version_of(json_int_or(op, "at", newest_of(writer)));
    if (op_only_reads(kind) && outcome == OUTCOME_OK)
        add_read(writer, op, id, version);
    if (json_bool(op, "marked"))
        g_string_append_printf(writer->script, "INSERT INTO log_marks VALUES (%d, %d, '%d');",
                               (int)writer->now_us + 2, (int)writer->now_us + 2, newest_of(writer));
    history_complete(writer->history, id,
                     &(struct op_ending){outcome, version, json_text(op, "error")});
    g_string_append_printf(writer->script,
                           "UPDATE operations SET begin_us = %d, end_us = %d WHERE id = %d;",
                           (int)begin_us, (int)writer->now_us + 1, (int)id);
}

static cJSON *make_plan(const char *table, const cJSON *ops)
{
    cJSON *plan = testing_json(
        "{'format': 2, 'name': 'test', 'seed': '1', 'stack_name': 'lake', 'stack': {'claims':"
        " {'exactly-once': '', 'snapshot-isolation': '', 'freshness': ''}}}");
    cJSON *declared = json_set(json_object_at(plan, "scenario"), "table", testing_json(table));
    g_autoptr(cJSON) stack = cJSON_DetachItemFromObject(declared, "stack");
    json_merge(json_get(plan, "stack"), stack);
    JSON_EACH (op, ops) {
        cJSON *spelled = cJSON_Duplicate(op, true);
        for (const char *const *key = own_keys; *key; key++)
            cJSON_DeleteItemFromObject(spelled, *key);
        cJSON_AddItemToArray(json_array_at(plan, "operations"), spelled);
        json_set_int(spelled, "id", cJSON_GetArraySize(json_get(plan, "operations")));
        json_set_text(spelled, "actor", "writer-1");
    }
    return plan;
}

cJSON *statement_notation_judge(const char *table, const char *text)
{
    struct error error;
    g_autoptr(cJSON) ops = testing_json(text);
    g_autoptr(cJSON) plan = make_plan(table, ops);
    g_autoptr(cJSON) creation = testing_json("{'id': 999, 'actor': 'writer-1', 'kind': 'create'}");
    g_autoptr(cJSON) resolved = statements_read_table(plan, &error);
    g_autoptr(cJSON) log = cJSON_CreateArray();
    g_autoptr(GArray) born_us = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(GString) script = g_string_new(NULL);
    REQUIRE(resolved, &error);
    struct writer writer = {notation_begin(plan), resolved, log, born_us, script};
    add_op(&writer, creation, creation);
    const cJSON *spelled = json_first(json_get(plan, "operations"));
    JSON_EACH (op, ops) {
        add_op(&writer, op, spelled);
        spelled = spelled->next;
    }
    int position = 0;
    JSON_EACH (entry, log)
        history_commit(writer.history, position++, entry);
    return notation_end(writer.history, plan, script->str, true);
}
