#include "spec/plan/operations.h"

#include "base/each.h"
#include "model/statement/statement.h"

#include <inttypes.h>

enum { NOT_GIVEN = -1, LAST_KEY = KEY_SPACES * OPERATION_KEY_LIMIT };

static void read_kind(const cJSON *value, const struct shape *shape, void *field)
{
    *(enum op_kind *)field = op_find(value->valuestring);
}

static void read_keys(const cJSON *value, const struct shape *shape, void *field)
{
    struct key_list *keys = field;
    keys->items = g_new(int64_t, cJSON_GetArraySize(value));
    JSON_EACH (key, value)
        keys->items[keys->count++] = key->valueint;
}

/* Writing goes by the kind's operands: see write_op. */
static const struct shape_codec kind_codec = {read_kind}, keys_codec = {read_keys};

#define OP(field) SHAPE_FIELD(struct plan_op, field)

static const struct shape members[] = {
    {OP(id), .required = true, .max = OPERATION_LIMIT},
    {OP(actor), .required = true},
    {"kind", SHAPE_TEXT, SHAPE_INTO(struct plan_op, kind, &kind_codec), .required = true,
     .list_choices = op_names},
    {"keys", SHAPE_LIST, SHAPE_INTO(struct plan_op, keys, &keys_codec), .min = 1,
     .members = SHAPE_OF(.type = SHAPE_INT, .max = LAST_KEY)},
    {OP(rows), .min = 1, .max = LAST_KEY},
    {OP(first), .max = LAST_KEY},
    {OP(last), .max = LAST_KEY},
    {OP(amount), .max = 1000000},
    {"lane", SHAPE_INT, SHAPE_INTO(struct plan_op, partition, &shape_int),
     .max = OPERATION_PARTITION_LIMIT},
    {OP(back), .max = OPERATION_LIMIT},
    {OP(rolls_back)},
    {OP(waits)},
    {"optional", SHAPE_BOOL},
    STATEMENT_MEMBERS,
    {0},
};

const struct shape operations_shape = {.type = SHAPE_OBJECT, .members = members};

static void clear_op(void *op)
{
    g_free(((struct plan_op *)op)->keys.items);
}

GArray *operations_new(void)
{
    GArray *ops = g_array_new(FALSE, FALSE, sizeof(struct plan_op));
    g_array_set_clear_func(ops, clear_op);
    return ops;
}

void operations_read(GArray *ops, const cJSON *list)
{
    JSON_EACH (json, list) {
        struct plan_op op = {
            .first = NOT_GIVEN, .last = NOT_GIVEN, .partition = NOT_GIVEN, .json = json};
        shape_struct.read(json, &operations_shape, &op);
        g_array_append_val(ops, op);
    }
}

bool operations_include(const GArray *ops, enum op_kind kind)
{
    ARRAY_EACH (struct plan_op, op, ops) {
        if (op->kind == kind)
            return true;
    }
    return false;
}

static void write_op(cJSON *json, const struct plan_op *op)
{
    json_set_int(json, "id", op->id);
    json_set_text(json, "actor", op->actor);
    json_set_text(json, "kind", op_name(op->kind));
    for (guint i = 0; i < op->keys.count; i++)
        json_push_int(json_array_at(json, "keys"), op->keys.items[i]);
    if (op->rows)
        json_set_int(json, "rows", op->rows);
    if (op_types[op->kind].operands == OPERANDS_RANGE) {
        json_set_int(json, "first", op->first);
        json_set_int(json, "last", op->last);
    }
    if (op->amount)
        json_set_int(json, "amount", op->amount);
    if (op->kind == OP_PRODUCE)
        json_set_int(json, "lane", op->partition);
    if (op->back)
        json_set_int(json, "back", op->back);
    if (op->rolls_back)
        json_set_bool(json, "rolls_back", true);
    if (op->waits)
        json_set_bool(json, "waits", true);
}

cJSON *operations_to_json(const struct plan_op *ops, guint count)
{
    cJSON *list = cJSON_CreateArray();
    for (guint i = 0; i < count; i++)
        write_op(json_push_object(list), &ops[i]);
    return list;
}

/* What a write of this kind needs and this one does not have, or NULL. */
static const char *find_lack(const struct plan_op *op)
{
    guint keys = op->keys.count;
    switch (op_types[op->kind].operands) {
    case OPERANDS_ROWS:
        return (keys > 0) != (op->rows > 0) ? NULL : "either \"rows\" or \"keys\", and not both";
    case OPERANDS_KEY:
        return keys == 1 ? NULL : "exactly one key in \"keys\"";
    case OPERANDS_KEYS:
        return keys > 0 ? NULL : "\"keys\"";
    case OPERANDS_RANGE:
        return keys > 0 && op->first != NOT_GIVEN && op->last != NOT_GIVEN
                   ? NULL
                   : "\"keys\", \"first\" and \"last\"";
    case OPERANDS_TRANSFER:
        return keys == 2 ? NULL : "exactly two keys in \"keys\"";
    case OPERANDS_VERSION:
    case OPERANDS_NONE:
        break;
    }
    return keys == 0 && op->rows == 0 ? NULL : "neither \"keys\" nor \"rows\"";
}

bool operations_check(const struct plan_op *op, struct error *error)
{
    const char *lack = op_changes_rows(op->kind) ? find_lack(op) : NULL;
    if (lack)
        return error_input(error, "\"%s\" takes %s", op_name(op->kind), lack);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < op->keys.count; i++) {
        int64_t key = op->keys.items[i];
        if (key < op->first || (op->last != NOT_GIVEN && key > op->last))
            return error_input(error, "keys: %" PRId64 " is not between \"first\" and \"last\"",
                               key);
        if (!g_hash_table_add(seen, &op->keys.items[i]))
            return error_input(error, "keys: %" PRId64 " comes twice", key);
    }
    return true;
}
