#include "model/statement/transition.h"

#include "base/each.h"
#include "model/statement/answers.h"
#include "model/statement/naming.h"
#include "model/statement/statement.h"

#include <inttypes.h>

struct maker {
    struct evaluator *evaluator;
    const struct attempt *attempt;
    GPtrArray *transitions;
    bool is_undefined;
};

static void free_transition(void *pointer)
{
    g_array_unref(((struct transition *)pointer)->edits);
    g_free(pointer);
}

static struct transition *add(struct maker *maker, struct table_state after)
{
    struct transition *transition = g_new(struct transition, 1);
    *transition = (struct transition){after, g_array_new(FALSE, FALSE, sizeof(struct edit))};
    g_ptr_array_add(maker->transitions, transition);
    return transition;
}

static cJSON *copy_object(struct maker *maker, const cJSON *object)
{
    return evaluator_keep(maker->evaluator,
                          object ? cJSON_Duplicate(object, true) : cJSON_CreateObject());
}

static void set_ref(struct maker *maker, struct table_state *state, const GPtrArray *rows,
                    bool can_age)
{
    struct table_ref ref = {g_intern_string(json_text(maker->attempt->statement, "ref")), rows,
                            can_age || maker->evaluator->refs_age, state->refs};
    state->refs = evaluator_copy(maker->evaluator, &ref, sizeof ref);
}

/* Makes the edits that `number` picks, with a digit for each choice. */
static const GPtrArray *apply(struct maker *maker, const GPtrArray *choices, guint number,
                              const GPtrArray *before, GArray *made)
{
    GPtrArray *rows = evaluator_new_list(maker->evaluator);
    g_ptr_array_extend(rows, (GPtrArray *)before, NULL, NULL);
    POINTERS_EACH (GArray, choice, choices) {
        struct edit edit = g_array_index(choice, struct edit, number % choice->len);
        number /= choice->len;
        g_ptr_array_remove(rows, (void *)edit.removed);
        if (edit.added && !g_ptr_array_find(rows, edit.added, NULL))
            g_ptr_array_add(rows, (void *)edit.added);
        if (edit.removed || edit.added)
            g_array_append_val(made, edit);
    }
    return rows;
}

/* The statement acts on the rows `seen`, and its edits are made to `before`. */
static void write_rows(struct maker *maker, struct table_state after, const GPtrArray *seen,
                       const GPtrArray *before)
{
    const char *name = json_text(maker->attempt->statement, "ref");
    const struct table_ref *ref = state_ref(&after, name);
    g_autoptr(GPtrArray) choices = edits_of(maker->evaluator, maker->attempt, seen);
    guint count = 1;
    POINTERS_EACH (GArray, choice, choices)
        count = MIN(count * choice->len, TRANSITION_LIMIT + 1);
    maker->is_undefined |= !choices || count > TRANSITION_LIMIT;
    for (guint number = 0; !maker->is_undefined && number < count; number++) {
        struct transition *transition = add(maker, after);
        const GPtrArray *rows = apply(maker, choices, number, before, transition->edits);
        if (name)
            set_ref(maker, &transition->after, rows, ref && ref->can_age);
        else
            transition->after.rows = rows;
    }
}

/* A write makes a branch that is not there: from the table's rows in some libraries, and from none
 * in others. */
static void write_to_branch(struct maker *maker)
{
    const struct attempt *attempt = maker->attempt;
    const struct table_ref *seen = state_ref(attempt->base, json_text(attempt->statement, "ref"));
    const struct table_ref *now = state_ref(attempt->parent, json_text(attempt->statement, "ref"));
    const GPtrArray *none = evaluator_new_list(maker->evaluator);
    if (!seen && !json_first(json_get(attempt->statement, "values")))
        add(maker, *attempt->parent);
    for (int starts_empty = 0; starts_empty <= 1; starts_empty++) {
        const GPtrArray *old = starts_empty ? none : attempt->base->rows;
        const GPtrArray *new = starts_empty ? none : attempt->parent->rows;
        if (!starts_empty || !seen || !now)
            write_rows(maker, *attempt->parent, seen ? seen->rows : old, now ? now->rows : new);
        if (now && now->can_age)
            write_rows(maker, *attempt->parent, old, new);
    }
}

static bool has_transaction(const struct table_state *state, const cJSON *transaction)
{
    return json_int_or(state->transactions, json_text(transaction, "app"), -1) >=
           json_int(transaction, "version");
}

static void write_once(struct maker *maker, const cJSON *transaction)
{
    const struct attempt *attempt = maker->attempt;
    struct table_state after = *attempt->parent;
    if (has_transaction(attempt->base, transaction))
        add(maker, after);
    guint first = maker->transitions->len;
    cJSON *versions = copy_object(maker, after.transactions);
    json_set_int(versions, json_text(transaction, "app"), json_int(transaction, "version"));
    after.transactions = versions;
    write_rows(maker, after, attempt->base->rows, after.rows);
    POINTERS_EACH (struct transition, transition, maker->transitions)
        transition->repeats_transaction =
            transition_at >= first && has_transaction(attempt->parent, transaction);
}

static void roll_back(struct maker *maker)
{
    const struct attempt *attempt = maker->attempt;
    struct table_state after = *attempt->parent;
    if (maker->evaluator->legal & ROLLBACK_KEEPS_SCHEMA)
        write_rows(maker, after, attempt->base->rows, after.rows);
    after.columns = attempt->target->columns;
    after.partitioning = attempt->target->partitioning;
    if (maker->evaluator->legal & ROLLBACK_RESTORES_SCHEMA)
        write_rows(maker, after, attempt->base->rows, after.rows);
}

/* A column is known by its id, so a change finds it even if a rival has renamed it. */
static void change_columns(struct maker *maker, enum op_kind kind)
{
    const struct attempt *attempt = maker->attempt;
    const char *column = json_text(attempt->statement, "column");
    const char *name = kind == OP_ADD_COLUMN ? column : json_text(attempt->statement, "name");
    g_autofree char *id = kind == OP_ADD_COLUMN
                              ? g_strdup_printf("%" PRId64, attempt->op)
                              : g_strdup(json_text(attempt->naming->columns, column));
    struct table_state after = *attempt->parent;
    cJSON *columns = copy_object(maker, after.columns);
    bool was_there = false;
    JSON_EACH (each, after.columns) {
        if (g_strcmp0(each->valuestring, id) == 0) {
            cJSON_DeleteItemFromObjectCaseSensitive(columns, each->string);
            was_there = true;
        }
    }
    if (kind == OP_RENAME_COLUMN && (!was_there || json_get(columns, name)))
        return;
    if (name && !json_get(columns, name))
        json_set_text(columns, name, id);
    after.columns = columns;
    add(maker, after);
}

static void change_metadata(struct maker *maker, enum op_kind kind)
{
    const struct attempt *attempt = maker->attempt;
    struct table_state after = *attempt->parent;
    if (op_types[kind].statement.needs & WITH_REF)
        set_ref(maker, &after, kind == OP_DROP_REF ? NULL : attempt->base->rows,
                json_get(attempt->statement, "max_age_ms") != NULL);
    if (kind == OP_REPARTITION) {
        after.partitioning =
            state_partitioning(maker->evaluator, json_get(attempt->statement, "partitioning"),
                               attempt->naming->columns);
        after.layout++;
    }
    add(maker, after);
}

static void make(struct maker *maker, enum op_kind kind)
{
    const struct attempt *attempt = maker->attempt;
    const cJSON *transaction = json_get(attempt->statement, "transaction");
    if (kind == OP_DROP)
        add(maker, (struct table_state){0});
    else if (kind == OP_ADD_COLUMN || kind == OP_RENAME_COLUMN || kind == OP_DROP_COLUMN)
        change_columns(maker, kind);
    else if (!op_changes_rows(kind))
        change_metadata(maker, kind);
    else if (kind == OP_ROLLBACK)
        roll_back(maker);
    else if (json_get(attempt->statement, "ref"))
        write_to_branch(maker);
    else if (transaction)
        write_once(maker, transaction);
    else
        write_rows(maker, *attempt->parent, attempt->base->rows, attempt->parent->rows);
}

GPtrArray *transitions_of(struct evaluator *evaluator, const struct attempt *attempt)
{
    g_autoptr(GPtrArray) transitions = g_ptr_array_new_with_free_func(free_transition);
    struct maker maker = {evaluator, attempt, transitions};
    enum op_kind kind = statement_kind(attempt->statement);
    if (kind == OP_CREATE && !attempt->parent->exists) {
        struct table_state fresh = state_created(evaluator);
        struct attempt first = {attempt->statement, attempt->op, &fresh, &fresh, &fresh};
        maker.attempt = &first;
        write_rows(&maker, fresh, fresh.rows, fresh.rows);
    } else if (kind != OP_CREATE && attempt->parent->exists && attempt->base->exists &&
               attempt->naming->exists &&
               naming_fits(attempt->statement, attempt->naming->columns) &&
               (kind != OP_ROLLBACK || (attempt->target && attempt->target->exists))) {
        make(&maker, kind);
    }
    return maker.is_undefined ? NULL : g_steal_pointer(&transitions);
}
