#include "model/statement/state.h"

#include "base/each.h"
#include "base/names.h"
#include "model/statement/value.h"

void evaluator_open(struct evaluator *evaluator, const cJSON *table, unsigned legal)
{
    *evaluator = (struct evaluator){
        table,
        legal,
        .reference = reference_open(json_get(table, "types"), legal),
        .blocks = g_ptr_array_new_with_free_func(g_free),
        .documents = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete),
        .lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
    };
}

void evaluator_close(struct evaluator *evaluator)
{
    reference_close(evaluator->reference);
    g_ptr_array_unref(evaluator->blocks);
    g_ptr_array_unref(evaluator->documents);
    g_ptr_array_unref(evaluator->lists);
}

static void *own(GPtrArray *owner, void *item)
{
    g_ptr_array_add(owner, item);
    return item;
}

void *evaluator_copy(struct evaluator *evaluator, const void *block, size_t size)
{
    return own(evaluator->blocks, g_memdup2(block, size));
}

cJSON *evaluator_keep(struct evaluator *evaluator, cJSON *document)
{
    return own(evaluator->documents, document);
}

GPtrArray *evaluator_new_list(struct evaluator *evaluator)
{
    return own(evaluator->lists, g_ptr_array_new());
}

const cJSON *state_partitioning(struct evaluator *evaluator, const cJSON *fields,
                                const cJSON *columns)
{
    cJSON *ids = evaluator_keep(evaluator, cJSON_CreateArray());
    JSON_EACH (field, fields) {
        const char *column =
            json_is(field, "transform", "identity") ? json_text(field, "column") : NULL;
        const char *id = column ? json_text(columns, column) : NULL;
        cJSON_AddItemToArray(ids, id ? cJSON_CreateString(id) : cJSON_CreateNull());
    }
    return ids;
}

struct table_state state_created(struct evaluator *evaluator)
{
    cJSON *columns = evaluator_keep(evaluator, cJSON_CreateObject());
    JSON_EACH (column, json_get(evaluator->table, "columns")) {
        if (json_text(column, "name"))
            json_set_text(columns, json_text(column, "name"), json_text(column, "name"));
    }
    return (struct table_state){
        true, columns,
        state_partitioning(evaluator, json_get(evaluator->table, "partitioning"), columns),
        .rows = evaluator_new_list(evaluator)};
}

const struct table_ref *state_ref(const struct table_state *state, const char *name)
{
    const struct table_ref *ref = state->refs;
    while (ref && g_strcmp0(ref->name, name) != 0)
        ref = ref->next;
    return ref && ref->rows ? ref : NULL;
}

cJSON *state_name_row(const struct stored_row *row, const cJSON *columns)
{
    cJSON *named = cJSON_CreateObject();
    JSON_EACH (column, columns) {
        const cJSON *value = json_get(row->values, column->valuestring);
        cJSON_AddItemToObject(named, column->string,
                              value ? cJSON_Duplicate(value, true) : cJSON_CreateNull());
    }
    return named;
}

cJSON *state_name_rows(const GPtrArray *rows, const cJSON *columns)
{
    cJSON *list = cJSON_CreateArray();
    POINTERS_EACH (const struct stored_row, row, rows)
        cJSON_AddItemToArray(list, state_name_row(row, columns));
    return list;
}

const struct stored_row *state_store_row(struct evaluator *evaluator,
                                         const struct table_state *state, const cJSON *named,
                                         const struct stored_row *old)
{
    cJSON *values =
        evaluator_keep(evaluator, old ? cJSON_Duplicate(old->values, true) : cJSON_CreateObject());
    JSON_EACH (column, state->columns) {
        const cJSON *value = json_get(named, column->string);
        if (cJSON_IsNull(value))
            cJSON_DeleteItemFromObjectCaseSensitive(values, column->valuestring);
        else
            json_set_copy(values, column->valuestring, value);
    }
    return evaluator_copy(evaluator, &(struct stored_row){values, state->layout},
                          sizeof(struct stored_row));
}

char *state_line(const struct stored_row *row, const cJSON *columns)
{
    g_autoptr(cJSON) named = state_name_row(row, columns);
    return value_line(named);
}

GPtrArray *state_lines(const GPtrArray *rows, const cJSON *columns)
{
    GPtrArray *lines = names_new();
    POINTERS_EACH (const struct stored_row, row, rows)
        g_ptr_array_add(lines, state_line(row, columns));
    names_sort(lines);
    return lines;
}

static bool are_same(const cJSON *a, const cJSON *b)
{
    return a == b || cJSON_Compare(a, b, true);
}

static bool have_same_rows(const GPtrArray *a, const GPtrArray *b)
{
    if (a == b || !a || !b || a->len != b->len)
        return a == b;
    g_autoptr(GPtrArray) rest = g_ptr_array_copy((GPtrArray *)b, NULL, NULL);
    POINTERS_EACH (const struct stored_row, row, a) {
        guint at = 0;
        while (at < rest->len &&
               !are_same(row->values, ((struct stored_row *)rest->pdata[at])->values))
            at++;
        if (at == rest->len)
            return false;
        g_ptr_array_remove_index(rest, at);
    }
    return true;
}

static bool has_refs_of(const struct table_state *state, const struct table_state *other)
{
    for (const struct table_ref *each = other->refs; each; each = each->next) {
        const struct table_ref *ours = state_ref(state, each->name);
        const struct table_ref *theirs = state_ref(other, each->name);
        if (theirs && (!ours || !have_same_rows(ours->rows, theirs->rows)))
            return false;
    }
    return true;
}

bool state_equals(const struct table_state *a, const struct table_state *b)
{
    return a->exists == b->exists && are_same(a->columns, b->columns) &&
           are_same(a->partitioning, b->partitioning) && have_same_rows(a->rows, b->rows) &&
           are_same(a->transactions, b->transactions) && has_refs_of(a, b) && has_refs_of(b, a);
}
