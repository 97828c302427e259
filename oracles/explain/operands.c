#include "oracles/explain/operands.h"

#include "base/each.h"
#include "base/names.h"
#include "history/statement_record.h"

enum { KEY_LIMIT = 20 };

static cJSON *of_statement(const struct record *record, const struct operation *op)
{
    cJSON *operands = cJSON_Duplicate(record_statement(record, op)->spelled, true);
    for (const char *const *key = NAMES("id", "actor", "kind", "waits", "optional"); *key; key++)
        cJSON_DeleteItemFromObject(operands, *key);
    return operands;
}

/* A long list of keys is told by its length. */
static cJSON *of_keyed(const struct record *record, const struct operation *op)
{
    cJSON *operands = cJSON_CreateObject();
    struct keys keys = operation_keys(op);
    if (keys.len > 0 && keys.len <= KEY_LIMIT) {
        KEYS_EACH (key, keys)
            json_push_int(json_array_at(operands, "keys"), *key);
    } else if (op->rows.len > 0 && op->rows.len <= KEY_LIMIT) {
        ARRAY_EACH (struct trace, row, &op->rows)
            json_push_int(json_array_at(operands, "keys"), row->key);
    } else if (op->rows.len > 0) {
        json_set_int(operands, "rows", op->rows.len);
    }
    json_set_any_text(operands, "version", record_target(record, op));
    return operands;
}

char *operands_describe(const struct record *record, const struct operation *op)
{
    g_autoptr(cJSON) operands = (record->statements ? of_statement : of_keyed)(record, op);
    return json_first(operands) ? cJSON_PrintUnformatted(operands) : NULL;
}
