#include "dev/testing/toy_case_record.h"

#include "base/names.h"
#include "dev/testing/notation.h"
#include "dev/testing/testing.h"
#include "history/statement_history.h"

enum { CREATION_ID = 99, AUDIT_ID = 100, TICK_US = 1000, AUDIT_TICK = 100 };

struct recorder {
    const struct toy_case *toy;
    struct history *history;
    GString *script; /* sets the times */
};

static void set_value(cJSON *object, int v)
{
    if (v == TOY_NULL)
        cJSON_AddNullToObject(object, "v");
    else
        json_set_long(object, "v", v);
}

static cJSON *spell_rows(const struct toy_tuples *tuples)
{
    cJSON *rows = cJSON_CreateArray();
    for (const struct toy_tuple *row = tuples->rows; row < tuples->rows + tuples->count; row++) {
        cJSON *spelled = json_push_object(rows);
        json_set_long(spelled, "key", row->key);
        json_set_long(spelled, "write_id", row->id);
        set_value(spelled, row->v);
    }
    return rows;
}

static cJSON *spell_predicate(const struct toy_statement *statement, const char *side)
{
    static const char *const comparisons[] = {
        [TOY_KEY_IS] = "=", [TOY_V_IS] = "=", [TOY_V_IS_NOT] = "<>", [TOY_V_NOT_BELOW] = "<"};
    enum toy_test test = statement->test;
    g_autofree char *leaf =
        test == TOY_V_IS_NULL
            ? g_strdup_printf("['is-null', '%sv']", side)
            : g_strdup_printf("['%s', '%s%s', %d]", comparisons[test], side,
                              test == TOY_KEY_IS ? "key" : "v", statement->operand);
    g_autofree char *negated = g_strdup_printf("['not', %s]", leaf);
    return testing_json(test == TOY_V_NOT_BELOW ? negated : leaf);
}

static void spell_assignments(cJSON *spelled, const struct toy_statement *statement)
{
    if (statement->stamps)
        json_set_long(json_object_at(spelled, "set"), "write_id", statement->row.id);
    if (statement->adds)
        json_set_int(json_object_at(spelled, "add"), "v", 1);
    else
        set_value(json_object_at(spelled, "set"), statement->row.v);
}

static cJSON *spell_clauses(const struct toy_statement *statement)
{
    cJSON *clauses = testing_json("[{'when': 'matched', 'then': 'delete'},"
                                  " {'when': 'matched', 'then': 'update'},"
                                  " {'when': 'not-matched', 'then': 'insert'}]");
    json_set(json_first(clauses), "if", spell_predicate(statement, "target."));
    return clauses;
}

static bool brings_a_row(enum op_kind kind)
{
    return kind == OP_APPEND || kind == OP_MERGE || kind == OP_OVERWRITE || kind == OP_REPLACE;
}

static cJSON *spell_bare(int id, enum op_kind kind)
{
    cJSON *spelled = cJSON_CreateObject();
    json_set_int(spelled, "id", id);
    json_set_text(spelled, "actor", "writer-1");
    json_set_text(spelled, "kind", op_name(kind));
    return spelled;
}

static cJSON *spell(const struct toy_statement *statement, int id)
{
    enum op_kind kind = statement->kind;
    cJSON *spelled = spell_bare(id, kind);
    if (brings_a_row(kind))
        json_set(spelled, "values", spell_rows(&(struct toy_tuples){1, {statement->row}}));
    if (kind == OP_OVERWRITE || (!brings_a_row(kind) && kind != OP_COMPACT))
        json_set(spelled, "where", spell_predicate(statement, ""));
    if (kind == OP_UPDATE || kind == OP_RECOMPUTE)
        spell_assignments(spelled, statement);
    if (kind == OP_MERGE && statement->has_clauses)
        json_set(spelled, "clauses", spell_clauses(statement));
    if (kind == OP_READ && statement->counts)
        json_set(spelled, "aggregates", testing_json("[['count']]"));
    if (statement->transaction) {
        json_set_text(json_object_at(spelled, "transaction"), "app", "loader");
        json_set_int(json_object_at(spelled, "transaction"), "version", statement->transaction);
    }
    return spelled;
}

static void invoke(struct recorder *recorder, const cJSON *spelled, enum op_kind kind,
                   enum phase phase)
{
    history_invoke(recorder->history, json_int(spelled, "id"), "actor", kind, phase, NULL);
    statement_history_invoke(recorder->history, json_int(spelled, "id"), spelled);
}

static void complete(struct recorder *recorder, int id, const struct toy_call *call,
                     const char *version)
{
    history_complete(recorder->history, id, &(struct op_ending){call->outcome, version});
    g_string_append_printf(recorder->script,
                           "UPDATE operations SET begin_us = %d, end_us = %d WHERE id = %d;"
                           "UPDATE reads SET end_us = %d WHERE operation = %d;",
                           call->begin * TICK_US + 1, call->end * TICK_US + 2, id,
                           call->end * TICK_US + 2, id);
}

static void answer(struct recorder *recorder, int id, enum read_scope scope, const char *version,
                   const struct toy_tuples *saw, bool counts)
{
    g_autoptr(cJSON) rows = counts ? cJSON_CreateArray() : spell_rows(saw);
    g_autoptr(GPtrArray) lines = names_new();
    if (counts)
        json_set_long(json_push_object(rows), "0", saw->count);
    JSON_EACH (row, rows)
        g_ptr_array_add(lines, cJSON_PrintUnformatted(row));
    history_begin_read(recorder->history, id, "actor", scope, version);
    statement_history_answer(recorder->history, NULL, lines);
}

static char *tell(const struct recorder *recorder, int version)
{
    return recorder->toy->tells_versions ? g_strdup_printf("%d", version) : NULL;
}

static void record_call(struct recorder *recorder, const struct toy_call *call,
                        const cJSON *spelled)
{
    const struct toy_statement *statement = &call->statement;
    int id = (int)json_int(spelled, "id");
    bool has_result = call->outcome == OUTCOME_OK && call->committed;
    g_autofree char *met = tell(recorder, call->version);
    g_autofree char *made = has_result ? tell(recorder, call->committed) : NULL;
    invoke(recorder, spelled, statement->kind, PHASE_LOAD);
    if (statement->kind == OP_READ) {
        answer(recorder, id, READ_HEAD, met, &call->saw, statement->counts);
        complete(recorder, id, call, met);
        return;
    }
    struct toy_effect effect = toy_statement_effect(statement, &call->saw);
    g_autoptr(cJSON) recomputed = spell_rows(&effect.added);
    if (statement->kind == OP_RECOMPUTE)
        answer(recorder, id, READ_KEYS, met, &call->saw, false);
    history_write(recorder->history, id, met, NULL);
    statement_history_send(recorder->history, id,
                           statement->kind == OP_RECOMPUTE ? recomputed
                                                           : json_get(spelled, "values"));
    complete(recorder, id, call, made);
}

static void record_creation(struct recorder *recorder)
{
    g_autoptr(cJSON) spelled = spell_bare(CREATION_ID, OP_CREATE);
    invoke(recorder, spelled, OP_CREATE, PHASE_SETUP);
    history_write(recorder->history, CREATION_ID, NULL, NULL);
    statement_history_send(recorder->history, CREATION_ID, NULL);
    complete(recorder, CREATION_ID, &(struct toy_call){.outcome = OUTCOME_OK}, NULL);
}

/* The log's entry, and the audit's read. */
static void record_version(struct recorder *recorder, int position)
{
    const struct toy_commit *commit = &recorder->toy->commits[position];
    int id = AUDIT_ID + position;
    int tick = AUDIT_TICK + position;
    g_autoptr(cJSON) entry = testing_json("{'retained': true}");
    g_autoptr(cJSON) spelled = spell_bare(id, OP_TIME_TRAVEL);
    json_set_long(entry, "version", position);
    if (position > 0)
        json_set_long(entry, "parent", position - 1);
    if (recorder->toy->tags_commits)
        json_set_long(entry, "operation", position > 0 ? commit->author + 1 : CREATION_ID);
    history_commit(recorder->history, position, entry);
    invoke(recorder, spelled, OP_TIME_TRAVEL, PHASE_AUDIT);
    answer(recorder, id, READ_VERSION, json_text(entry, "version"), &commit->table, false);
    complete(recorder, id, &(struct toy_call){.begin = tick, .end = tick, .outcome = OUTCOME_OK},
             json_text(entry, "version"));
}

char *toy_case_judge(const struct toy_case *toy)
{
    g_autoptr(cJSON) plan = testing_json(
        "{'format': 2, 'name': 'toy', 'seed': '1', 'stack_name': 'lake', 'stack': {'claims':"
        " {'exactly-once': '', 'snapshot-isolation': '', 'freshness': ''}},"
        " 'scenario': {'table': {'columns': {'v': 'long'}}}}");
    if (toy->is_serializable)
        json_set_text(json_get(json_get(plan, "stack"), "claims"), "serializable", "");
    for (int i = 0; i < TOY_CASE_OPS; i++)
        cJSON_AddItemToArray(json_array_at(plan, "operations"),
                             spell(&toy->calls[i].statement, i + 1));
    g_autoptr(GString) script = g_string_new(NULL);
    struct recorder recorder = {toy, notation_begin(plan), script};
    record_creation(&recorder);
    JSON_EACH (spelled, json_get(plan, "operations"))
        record_call(&recorder, &toy->calls[json_int(spelled, "id") - 1], spelled);
    for (int position = 0; position < toy->commit_count; position++)
        record_version(&recorder, position);
    return notation_kinds(notation_end(recorder.history, plan, script->str, true));
}

static void print_tuples(const struct toy_tuples *tuples)
{
    for (const struct toy_tuple *row = tuples->rows; row < tuples->rows + tuples->count; row++)
        printf(" (%d, %d, %d)", row->key, row->id, row->v);
    printf("\n");
}

void toy_case_print(const struct toy_case *toy)
{
    printf("tags %d, versions %d, serializable %d\n", toy->tags_commits, toy->tells_versions,
           toy->is_serializable);
    for (int i = 0; i < TOY_CASE_OPS; i++) {
        const struct toy_call *call = &toy->calls[i];
        g_autoptr(cJSON) spelled = spell(&call->statement, i + 1);
        cJSON_DeleteItemFromObject(spelled, "actor");
        g_autofree char *text = cJSON_PrintUnformatted(spelled);
        printf("%2d to %2d, on %d, %s: %s", call->begin, call->end, call->version,
               outcome_names[call->outcome], text);
        print_tuples(&call->saw);
    }
    for (int position = 1; position < toy->commit_count; position++) {
        printf("version %d, by %d:", position, toy->commits[position].author + 1);
        print_tuples(&toy->commits[position].table);
    }
}
