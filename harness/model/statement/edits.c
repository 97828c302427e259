#include "model/statement/edits.h"

#include "base/each.h"
#include "model/statement/answers.h"
#include "model/statement/statement.h"

struct editor {
    struct evaluator *evaluator;
    const struct attempt *attempt;
    const GPtrArray *rows;
    cJSON *named; /* the same rows, as the statement sees them */
    GPtrArray *choices;
    bool is_undefined;
};

cJSON *edits_assign(struct reference *reference, const cJSON *owner, const cJSON *row)
{
    g_autoptr(cJSON) assigned = cJSON_CreateObject();
    JSON_EACH (value, json_get(owner, "set"))
        json_set_copy(assigned, value->string, value);
    JSON_EACH (amount, json_get(owner, "add")) {
        cJSON *sum =
            reference_add(reference, amount->string, json_get(row, amount->string), amount);
        if (!sum)
            return NULL;
        json_set(assigned, amount->string, sum);
    }
    return g_steal_pointer(&assigned);
}

static GArray *new_choice(struct editor *editor)
{
    GArray *choice = g_array_new(FALSE, FALSE, sizeof(struct edit));
    g_ptr_array_add(editor->choices, choice);
    return choice;
}

/* The row with null for each empty partition value; NULL if it has none. */
static const struct stored_row *without_empty_partitions(struct editor *editor,
                                                         const struct stored_row *row)
{
    cJSON *values = NULL;
    JSON_EACH (id, editor->attempt->naming->partitioning) {
        if (!cJSON_IsString(id) || !json_is(row->values, id->valuestring, ""))
            continue;
        values =
            values ? values : evaluator_keep(editor->evaluator, cJSON_Duplicate(row->values, true));
        cJSON_DeleteItemFromObjectCaseSensitive(values, id->valuestring);
    }
    return values ? evaluator_copy(editor->evaluator, &(struct stored_row){values, row->layout},
                                   sizeof *row)
                  : NULL;
}

/* Libraries skip a row that would stay as it is, so that is no edit, and clashes with nothing. */
static void offer(struct editor *editor, GArray *choice, struct edit edit)
{
    unsigned legal = editor->evaluator->legal;
    const struct stored_row *nulled = edit.added && legal & EMPTY_PARTITION_IS_NULL
                                          ? without_empty_partitions(editor, edit.added)
                                          : NULL;
    if (nulled)
        offer(editor, choice, (struct edit){edit.removed, nulled, edit.derives});
    if (edit.removed && edit.added && cJSON_Compare(edit.removed->values, edit.added->values, true))
        edit = (struct edit){0};
    if (!nulled || legal & EMPTY_PARTITION_IS_KEPT)
        g_array_append_val(choice, edit);
}

static const struct stored_row *store(struct editor *editor, const cJSON *named,
                                      const struct stored_row *old)
{
    return state_store_row(editor->evaluator, editor->attempt->naming, named, old);
}

static void insert(struct editor *editor, const cJSON *named)
{
    offer(editor, new_choice(editor), (struct edit){.added = store(editor, named, NULL)});
}

/* By the assignments of a statement or a clause. `source` may be NULL. */
static struct edit update(struct editor *editor, const cJSON *owner, guint index,
                          const cJSON *source)
{
    const struct stored_row *old = editor->rows->pdata[index];
    g_autoptr(cJSON) assigned = edits_assign(editor->evaluator->reference, owner,
                                             cJSON_GetArrayItem(editor->named, (int)index));
    editor->is_undefined |= !assigned;
    JSON_EACH (name, assigned ? json_get(owner, "copy") : NULL)
        json_set_copy(assigned, name->valuestring, json_get(source, name->valuestring));
    if (!json_first(assigned))
        return (struct edit){old, store(editor, source, NULL)};
    return (struct edit){old, store(editor, assigned, old), true};
}

static void edit_if(struct editor *editor, enum match match, struct edit edit)
{
    GArray *choice = new_choice(editor);
    offer(editor, choice, edit);
    if (match == MATCH_DOUBTFUL)
        offer(editor, choice, (struct edit){0});
}

static void edit_matching(struct editor *editor, enum op_kind kind)
{
    const cJSON *statement = editor->attempt->statement;
    g_autoptr(GArray) matches =
        reference_select(editor->evaluator->reference, json_get(statement, "where"), editor->named);
    ARRAY_EACH (enum match, match, matches) {
        if (*match != MATCH_NO)
            edit_if(editor, *match,
                    kind == OP_UPDATE
                        ? update(editor, statement, match_at, NULL)
                        : (struct edit){editor->rows->pdata[match_at], NULL, op_reads_first(kind)});
    }
}

static bool share_a_partition(const cJSON *ids, const struct stored_row *a,
                              const struct stored_row *b)
{
    JSON_EACH (id, ids) {
        if (g_strcmp0(json_text(a->values, id->valuestring),
                      json_text(b->values, id->valuestring)) != 0)
            return false;
    }
    return true;
}

/* The choices so far add the statement's rows. A row from another layout may lie in a file that has
 * not been rewritten for this one, and engines leave such a file alone. */
static void empty_partitions(struct editor *editor)
{
    const struct table_state *naming = editor->attempt->naming;
    guint inserted = editor->choices->len;
    JSON_EACH (id, naming->partitioning)
        editor->is_undefined |= !cJSON_IsString(id);
    if (editor->is_undefined)
        return;
    POINTERS_EACH (const struct stored_row, row, editor->rows) {
        bool is_replaced = false;
        for (guint i = 0; i < inserted; i++) {
            const GArray *choice = editor->choices->pdata[i];
            is_replaced |= share_a_partition(naming->partitioning, row,
                                             g_array_index(choice, struct edit, 0).added);
        }
        if (is_replaced)
            edit_if(editor, row->layout == naming->layout ? MATCH_YES : MATCH_DOUBTFUL,
                    (struct edit){row});
    }
}

/* The first clause that fits the rows, or NULL. */
static const cJSON *find_clause(struct editor *editor, const cJSON *clauses, const cJSON *source,
                                const cJSON *target)
{
    const char *when = !source ? "not-matched-by-source" : target ? "matched" : "not-matched";
    JSON_EACH (clause, clauses) {
        if (json_is(clause, "when", when) &&
            reference_holds(editor->evaluator->reference, json_get(clause, "if"), source, target))
            return clause;
    }
    return NULL;
}

static void offer_clause(struct editor *editor, GArray *choice, const cJSON *clauses, guint index,
                         const cJSON *source)
{
    const cJSON *clause =
        find_clause(editor, clauses, source, cJSON_GetArrayItem(editor->named, (int)index));
    if (json_is(clause, "then", "delete"))
        offer(editor, choice, (struct edit){editor->rows->pdata[index]});
    else
        offer(editor, choice, clause ? update(editor, clause, index, source) : (struct edit){0});
}

/* A row for which `where` does not hold matches no source row. */
static GArray *join(struct editor *editor)
{
    struct reference *reference = editor->evaluator->reference;
    const cJSON *statement = editor->attempt->statement;
    GArray *pairs = reference_join(reference, json_get(statement, "on"), editor->named,
                                   json_get(statement, "values"));
    g_autoptr(GArray) matches =
        reference_select(reference, json_get(statement, "where"), editor->named);
    for (guint i = pairs->len; i-- > 0;) {
        guint target = g_array_index(pairs, struct row_pair, i).target;
        if (g_array_index(matches, enum match, target) != MATCH_YES)
            g_array_remove_index(pairs, i);
    }
    return pairs;
}

/* Of several source rows that match one row, any may win. Of several rows that one source row
 * matches, an upsert may leave one or as many. */
static void merge(struct editor *editor)
{
    const cJSON *statement = editor->attempt->statement;
    const cJSON *sources = json_get(statement, "values");
    g_autoptr(cJSON) upsert = json_literal(
        "[{'when': 'matched', 'then': 'update'}, {'when': 'not-matched', 'then': 'insert'}]");
    const cJSON *clauses = json_get(statement, "clauses") ? json_get(statement, "clauses") : upsert;
    g_autoptr(GArray) pairs = join(editor);
    g_autofree bool *has_matched = g_new0(bool, cJSON_GetArraySize(sources) + 1);
    guint next = 0;
    for (guint index = 0; index < editor->rows->len; index++) {
        GArray *choice = new_choice(editor);
        guint first = next;
        for (; next < pairs->len && g_array_index(pairs, struct row_pair, next).target == index;
             next++) {
            guint source = g_array_index(pairs, struct row_pair, next).source;
            offer_clause(editor, choice, clauses, index, cJSON_GetArrayItem(sources, (int)source));
            if (has_matched[source] && clauses == upsert)
                offer(editor, choice, (struct edit){editor->rows->pdata[index]});
            has_matched[source] = true;
        }
        if (next == first)
            offer_clause(editor, choice, clauses, index, NULL);
    }
    int index = 0;
    JSON_EACH (source, sources) {
        if (!has_matched[index++] && find_clause(editor, clauses, source, NULL))
            insert(editor, source);
    }
}

static void go_back(struct editor *editor)
{
    GPtrArray *wanted = (GPtrArray *)editor->attempt->target->rows;
    POINTERS_EACH (const struct stored_row, row, editor->rows) {
        if (!g_ptr_array_find(wanted, row, NULL))
            edit_if(editor, MATCH_YES, (struct edit){row});
    }
    POINTERS_EACH (const struct stored_row, row, wanted) {
        if (!g_ptr_array_find((GPtrArray *)editor->rows, row, NULL))
            g_array_append_vals(new_choice(editor), &(struct edit){.added = row}, 1);
    }
}

GPtrArray *edits_of(struct evaluator *evaluator, const struct attempt *attempt,
                    const GPtrArray *rows)
{
    enum op_kind kind = statement_kind(attempt->statement);
    g_autoptr(cJSON) named = state_name_rows(rows, attempt->naming->columns);
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    struct editor editor = {evaluator, attempt, rows, named, choices};
    JSON_EACH (row, kind == OP_MERGE ? NULL : json_get(attempt->statement, "values"))
        insert(&editor, row);
    if (kind == OP_MERGE)
        merge(&editor);
    else if (kind == OP_ROLLBACK)
        go_back(&editor);
    else if (kind == OP_OVERWRITE_PARTITIONS)
        empty_partitions(&editor);
    else if (kind == OP_REPLACE || json_get(attempt->statement, "where"))
        edit_matching(&editor, kind);
    return editor.is_undefined ? NULL : g_steal_pointer(&choices);
}
