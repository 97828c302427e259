#include "search/statements/stages.h"

#include "base/each.h"
#include "model/statement/statement.h"
#include "search/statements/subject.h"
#include "search/subjects.h"
#include "spec/stack/own_operations.h"

#define MONTH_MS (INT64_C(32) * 24 * 3600 * 1000) /* above every usual retention */

/* It leaves files and versions that went out of use long ago, and some that did only just now. Each
 * delete takes one row, since a drawn one may take none, or leave none. */
static const enum op_kind past[] = {OP_APPEND, OP_APPEND,    OP_DELETE, OP_CHECKPOINT,
                                    OP_BRANCH, OP_PASS_TIME, OP_APPEND, OP_DELETE};

static cJSON *add(struct inventor *inventor, const struct request_profile *subject,
                  const char *actor)
{
    cJSON *op = subject_add(inventor, subject, actor);
    if (op)
        json_set_bool(op, "waits", true);
    return op;
}

static cJSON *add_kind(struct inventor *inventor, enum op_kind kind, const char *actor)
{
    return add(inventor, &(struct request_profile){kind}, actor);
}

static void add_past(struct inventor *inventor, const struct request_profile *subject)
{
    for (size_t i = 0; subject->kind != OP_CREATE && i < G_N_ELEMENTS(past); i++) {
        const char *actor = i == 1 ? SEARCH_SECOND_WRITER : SEARCH_FIRST_WRITER;
        cJSON *op = past[i] == OP_DELETE ? inventor_add_removal(inventor, actor)
                                         : add_kind(inventor, past[i], actor);
        if (op && past[i] == OP_PASS_TIME)
            json_set_int(op, "ms", MONTH_MS);
    }
    subject_add_rows(inventor, subject);
}

/* After an append or a creation, its rows are there to act on. */
static bool add_rival(struct inventor *inventor, const struct request_profile *rival,
                      const cJSON *subject, struct table_state seen)
{
    if (!op_appends(statement_kind(subject)) && statement_kind(subject) != OP_CREATE &&
        !(json_get(subject, "call") && json_get(subject, "values")))
        inventor->state = seen;
    cJSON *op = add(inventor, rival, SEARCH_SECOND_WRITER);
    if (!op)
        return false;
    cJSON_DeleteItemFromObjectCaseSensitive(op, "waits");
    if (!rival->call && (rival->kind == OP_DELETE || rival->kind == OP_UPDATE) &&
        statement_kind(subject) != OP_MERGE)
        json_set_copy(op, "where", json_get(subject, "where"));
    return true;
}

static bool add_operations(struct inventor *inventor, struct request_profile *subject,
                           const struct request_profile *rival)
{
    add_past(inventor, subject);
    struct table_state seen = inventor->state;
    const cJSON *op = add(inventor, subject, SEARCH_FIRST_WRITER);
    if (!op || (rival && !add_rival(inventor, rival, op, seen)))
        return false;
    subject->id = json_int(op, "id");
    if (subject->kind == OP_CREATE || subject->kind == OP_DROP || (rival && rival->kind == OP_DROP))
        add_kind(inventor, OP_CREATE, SEARCH_FIRST_WRITER);
    return add_kind(inventor, OP_APPEND, SEARCH_FIRST_WRITER) &&
           add_kind(inventor, OP_READ, SEARCH_SECOND_WRITER);
}

static cJSON *make_plain_table(const cJSON *capabilities)
{
    cJSON *table = json_literal("{'columns': {'n': 'int', 'text': 'string', 'part': 'string'},"
                                " 'partition_by': [], 'sort_by': []}");
    if (json_lists(capabilities, "partition:string"))
        json_push_text(json_get(table, "partition_by"), "part");
    return table;
}

/* Adds it to the subject's stages, unless one of the two cannot be drawn. */
static bool add_stage(const struct search *search, const struct request_profile *append,
                      struct request_profile *subject, const struct request_profile *rival,
                      struct error *error)
{
    g_autoptr(cJSON) plain = make_plain_table(append->capabilities);
    struct swarm swarm = {search, append};
    struct draw draw = {&swarm, random_open(search->seed, request_profile_name(subject), 0),
                        search_new_scenario(search)};
    struct inventor inventor = {&draw};
    inventor.kinds[OP_PASS_TIME] = true;
    inventor.kinds[OP_OVERWRITE_PARTITIONS] = /* which rules out partition transforms */
        subject->kind == OP_OVERWRITE_PARTITIONS ||
        (rival && rival->kind == OP_OVERWRITE_PARTITIONS);
    bool ok = subject_open_inventor(&inventor, subject, plain, error);
    if (ok && add_operations(&inventor, subject, rival)) {
        draw.scenario.table = inventor.declared;
        cJSON *stage =
            json_set(subject->stages, rival ? request_profile_name(rival) : STAGE_WITHOUT_RIVAL,
                     scenario_to_json(&draw.scenario));
        json_set_copy(stage, "operations", inventor.ops);
    }
    inventor_close(&inventor);
    scenario_clear(&draw.scenario);
    return ok;
}

/* The user's code runs only on the table that it wants. */
static bool may_meet(const struct request_profile *subject, const struct request_profile *rival)
{
    const cJSON *wanted = json_get(rival->call, "table");
    return !subject_excludes(subject->kind, rival->kind) &&
           (!rival->call ||
            (subject->call &&
             (!wanted || cJSON_Compare(wanted, json_get(subject->call, "table"), true))));
}

/* Those that the fixed table does not have come first, and of them the table's beginning. */
static int rank_statements(const struct op_type *type)
{
    enum op_kind kind = op_kind_of(type);
    if (type->statement.weight == 0 || kind == OP_PASS_TIME || kind == OP_CALL)
        return 0;
    return (kind != OP_CREATE) + (type->is_statement_only ? 1 : 2);
}

static GArray *list_bare(const struct search *search)
{
    GArray *subjects = request_profiles_new();
    JSON_EACH (call, json_get(search->stack->json, "own_operations")) {
        g_autoptr(cJSON) effect = own_operation_effect(call);
        struct request_profile subject = {statement_kind(effect), SEARCH_STATEMENT_TABLE, call};
        g_array_append_val(subjects, subject);
    }
    g_autoptr(GArray) kinds = op_list(rank_statements);
    ARRAY_EACH (enum op_kind, kind, kinds)
        g_array_append_vals(subjects, &(struct request_profile){*kind, SEARCH_STATEMENT_TABLE}, 1);
    return subjects;
}

GArray *stages_list(const struct search *search, const struct request_profile *append,
                    bool has_rivals, struct error *error)
{
    g_autoptr(GArray) subjects = list_bare(search);
    ARRAY_EACH (struct request_profile, subject, subjects) {
        subject->stages = cJSON_CreateObject();
        if (subjects_want(search, subject) && !add_stage(search, append, subject, NULL, error))
            return NULL;
        subject->is_never_subject = !json_first(subject->stages);
        ARRAY_EACH (struct request_profile, rival,
                    has_rivals && !subject->is_never_subject ? subjects : NULL) {
            if (may_meet(subject, rival) && !add_stage(search, append, subject, rival, error))
                return NULL;
        }
    }
    return g_steal_pointer(&subjects);
}
