#include "search/statements/opening.h"

cJSON *opening_of(const struct inventor *inventor, bool is_serial)
{
    if (inventor->kinds[OP_CREATE] || inventor->kinds[OP_DROP])
        return NULL;
    cJSON *opening = cJSON_CreateObject();
    json_set_bool(opening, "serial", is_serial);
    json_set(opening, "kinds", inventor_name_kinds(inventor));
    json_set_copy(opening, "table", inventor->declared);
    json_set_copy(opening, "palettes", inventor->palettes);
    json_set_copy(opening, "operations", inventor->ops);
    return opening;
}

cJSON *opening_cut(const cJSON *opening, int64_t last)
{
    cJSON *cut = cJSON_Duplicate(opening, true);
    cJSON *ops = json_get(cut, "operations");
    while (cJSON_GetArraySize(ops) > last)
        cJSON_DeleteItemFromArray(ops, (int)last);
    return cut;
}

/* A column that is added later may have another type this time, and so gets a new palette. */
bool opening_resume(struct inventor *inventor, const cJSON *opening, struct error *error)
{
    inventor_take_kinds(inventor, json_get(opening, "kinds"));
    if (!inventor_open(inventor, json_get(opening, "table"), error))
        return false;
    JSON_EACH (column, json_get(json_get(opening, "table"), "columns"))
        json_set_copy(inventor->palettes, column->string,
                      json_get(json_get(opening, "palettes"), column->string));
    JSON_EACH (op, json_get(opening, "operations")) {
        if (!inventor_adopt(inventor, cJSON_Duplicate(op, true)))
            break;
    }
    return true;
}
