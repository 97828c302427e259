/* The small draws and questions that all of the inventor's files use. */
#include "base/each.h"
#include "model/statement/table.h"
#include "search/statements/inventor.h"

bool inventor_can(const struct inventor *inventor, const GPtrArray *needs)
{
    POINTERS_EACH (char, capability, needs) {
        if (!draw_can(inventor->draw, capability))
            return false;
    }
    return true;
}

bool inventor_has(const struct inventor *inventor, const char *family, const char *name)
{
    g_autofree char *capability = g_strconcat(family, ":", name, NULL);
    return draw_can(inventor->draw, capability);
}

cJSON *inventor_pick(struct inventor *inventor, const cJSON *items)
{
    int count = cJSON_GetArraySize(items);
    return count ? cJSON_GetArrayItem(items, draw_between(inventor->draw, 0, count - 1)) : NULL;
}

const char *inventor_pick_name(struct inventor *inventor, const char *const *names)
{
    return names[draw_between(inventor->draw, 0, g_strv_length((char **)names) - 1)];
}

int64_t inventor_next_id(const struct inventor *inventor)
{
    return cJSON_GetArraySize(inventor->ops) + 1;
}

const char *inventor_pick_column(struct inventor *inventor)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    JSON_EACH (column, inventor->state.columns) {
        if (!table_owns(column->string))
            g_ptr_array_add(names, column->string);
    }
    return names->len ? names->pdata[draw_between(inventor->draw, 0, names->len - 1)] : NULL;
}

cJSON *inventor_name_kinds(const struct inventor *inventor)
{
    cJSON *names = cJSON_CreateArray();
    for (enum op_kind kind = 0; kind < OP_KINDS; kind++)
        json_push_once(names, inventor->kinds[kind] ? op_name(kind) : NULL);
    return names;
}

void inventor_take_kinds(struct inventor *inventor, const cJSON *names)
{
    for (enum op_kind kind = 0; kind < OP_KINDS; kind++)
        inventor->kinds[kind] = json_lists(names, op_name(kind));
}
