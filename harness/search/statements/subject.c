#include "search/statements/subject.h"

#include "base/each.h"
#include "base/names.h"
#include "model/request_faults.h"
#include "model/statement/needs.h"
#include "model/statement/statement.h"
#include "spec/plan/own_calls.h"
#include "spec/stack/own_operations.h"

enum { TRIES = 12 };

const struct request_profile *subject_of(const struct inventor *inventor)
{
    const struct swarm *swarm = inventor->draw->swarm;
    return swarm->has_subject ? swarm->profile : NULL;
}

bool subject_open_inventor(struct inventor *inventor, const struct request_profile *subject,
                           const cJSON *otherwise, struct error *error)
{
    const cJSON *wanted = json_get(subject->call, "table");
    const cJSON *set = json_get(inventor->draw->swarm->search->patch, "table");
    g_autoptr(cJSON) given =
        subject->call ? json_literal("{'partition_by': [], 'sort_by': []}") : cJSON_CreateObject();
    json_merge(given, json_get(wanted, "columns") || json_get(set, "columns") ? NULL : otherwise);
    json_merge(given, wanted);
    json_merge(given, set);
    if (!inventor_open(inventor, given, error))
        return false;
    if (subject->call) {
        json_set_copy(inventor->declared, "properties", json_object_at(given, "properties"));
        json_set_copy(inventor->table, "properties", json_get(given, "properties"));
        cJSON_Delete(inventor->options);
        inventor->options = cJSON_CreateArray();
    }
    return true;
}

static cJSON *add_plain(struct inventor *inventor, enum op_kind kind, const char *actor)
{
    cJSON *op = json_literal("{'id': %d, 'actor': '%s', 'kind': '%s'}",
                             (int)inventor_next_id(inventor), actor, op_name(kind));
    cJSON_AddItemToArray(inventor->ops, op);
    return op;
}

void subject_add_rows(struct inventor *inventor, const struct request_profile *subject)
{
    if (!json_get(subject->call, "rows"))
        return;
    cJSON *op = add_plain(inventor, OP_APPEND, SEARCH_FIRST_WRITER);
    json_set_copy(op, "values", json_get(subject->call, "rows"));
    json_set_bool(op, "waits", true);
}

static cJSON *add_drawn(struct inventor *inventor, enum op_kind kind, const char *actor)
{
    cJSON *op = NULL;
    for (int tries = 0; !op && tries < TRIES; tries++)
        op = inventor_add(inventor, kind, actor);
    return op;
}

/* Resolving the effect keeps later statements from giving its new column another type. */
static cJSON *add_call(struct inventor *inventor, const cJSON *call, const char *actor)
{
    struct error error;
    cJSON *op = own_operation_takes_rows(call) ? add_drawn(inventor, OP_APPEND, actor)
                                               : add_plain(inventor, OP_CALL, actor);
    if (!op)
        return NULL;
    for (const char *const *key = NAMES("options", "ref", "transaction"); *key; key++)
        cJSON_DeleteItemFromObjectCaseSensitive(op, *key);
    json_set_text(op, "kind", op_name(OP_CALL));
    json_set_text(op, "call", call->string);
    g_autoptr(cJSON) expanded = cJSON_Duplicate(op, true);
    g_autoptr(cJSON) resolved =
        own_calls_expand(expanded, inventor->draw->swarm->search->stack->json, &error)
            ? statement_resolve(inventor->table, expanded, &error)
            : NULL;
    if (!resolved)
        cJSON_Delete(cJSON_DetachItemViaPointer(inventor->ops, op));
    return resolved ? op : NULL;
}

/* False unless `had` lists all that the subject's kind needs. */
static bool add_needs(cJSON *capabilities, const struct request_profile *subject, const cJSON *had)
{
    g_autoptr(GPtrArray) needs = names_new();
    g_autoptr(cJSON) bare = json_literal("{'kind': '%s'}", op_name(subject->kind));
    json_set_any_text(bare, "call", subject->call ? subject->call->string : NULL);
    needs_of_statement(NULL, bare, needs);
    POINTERS_EACH (char, capability, needs) {
        if (!json_lists(had, capability))
            return false;
        json_push_once(capabilities, capability);
    }
    return true;
}

cJSON *subject_add(struct inventor *inventor, const struct request_profile *subject,
                   const char *actor)
{
    const struct swarm *shared = inventor->draw->swarm;
    g_autoptr(cJSON) capabilities = cJSON_Duplicate(shared->profile->capabilities, true);
    if (!add_needs(capabilities, subject,
                   g_str_equal(actor, STACK_RIVAL) ? shared->profile->rival_capabilities
                                                   : shared->profile->own_capabilities))
        return NULL;
    struct request_profile able = {.capabilities = capabilities};
    struct swarm own = {shared->search, &able, .steering = shared->steering};
    inventor->draw->swarm = &own;
    cJSON *op = NULL;
    if (subject->call)
        op = add_call(inventor, subject->call, actor);
    else if (inventor_can_do(inventor, subject->kind))
        op = add_drawn(inventor, subject->kind, actor);
    inventor->draw->swarm = shared;
    return op;
}

static bool is_subjects(const cJSON *op, const struct request_profile *subject)
{
    return json_is(op, subject->call ? "call" : "kind", request_profile_name(subject)) &&
           json_is(op, "actor", SEARCH_FIRST_WRITER);
}

int subject_count(const struct inventor *inventor, const struct request_profile *subject)
{
    int count = 0;
    JSON_EACH (op, inventor->ops)
        count += is_subjects(op, subject);
    return count;
}

/* Only in lockstep is it known for which operation a server sends a request. */
void subject_aim(struct inventor *inventor, const struct request_profile *subject, cJSON *fault)
{
    int count = subject_count(inventor, subject);
    if (!json_get(fault, "step") || count == 0 ||
        request_fault_has(json_text(fault, "name"), TRAIT_GATHERS))
        return;
    int left = draw_between(inventor->draw, 1, count);
    const cJSON *op = json_first(inventor->ops);
    while ((left -= is_subjects(op, subject)) > 0)
        op = op->next;
    const char *step = json_text(fault, "step");
    json_set(fault, "target",
             json_literal("['%s']", request_profile_target(subject, step, SEARCH_FIRST_WRITER)));
    json_set_copy(fault, "from", json_get(op, "id"));
    if (inventor->draw->scenario.is_lockstep)
        json_set_copy(fault, "operation", json_get(op, "id"));
}

/* A rollback that races a vacuum may bring back files that are old enough to go. A table that is
 * created under one name while it has the other would be two, and a drop leads to a creation. */
bool subject_excludes(enum op_kind one, enum op_kind other)
{
    static const enum op_kind pairs[][2] = {
        {OP_ROLLBACK, OP_VACUUM}, {OP_RENAME, OP_CREATE}, {OP_RENAME, OP_DROP}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        if ((pairs[i][0] == one && pairs[i][1] == other) ||
            (pairs[i][0] == other && pairs[i][1] == one))
            return true;
    }
    return false;
}
