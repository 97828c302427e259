#include "model/schema/values.h"

#include "model/row.h"
#include "model/schema/column_type.h"

#include <inttypes.h>
#include <string.h>

enum { NULL_PERCENT = 8, EDGE_PERCENT = 20, MOST_ELEMENTS = 3, KEY_VARIANTS = 3 };

struct drawing {
    const cJSON *choices; /* the source's "values" */
    struct random random;
    bool is_key;                          /* then no value is null or awkward, so few are alike */
    const struct values_setting *setting; /* NULL for a traced row */
};

static cJSON *draw_scalar(struct drawing *drawing, const cJSON *type)
{
    bool is_edge = !drawing->is_key && random_chance(&drawing->random, EDGE_PERCENT);
    return column_type_of(type)->draw(
        &(struct value_draw){type, &drawing->random, is_edge, drawing->is_key,
                             drawing->setting ? drawing->setting->now_ms : 0});
}

static cJSON *draw(struct drawing *drawing, const cJSON *type, const char *path);

static cJSON *draw_elements(struct drawing *drawing, const cJSON *type, const char *path)
{
    bool is_list = column_type_of(type)->form == FORM_LIST;
    cJSON *elements = is_list ? cJSON_CreateArray() : cJSON_CreateObject();
    for (int64_t left = random_below(&drawing->random, MOST_ELEMENTS + 1); left > 0; left--) {
        g_autofree char *key = g_strdup_printf("k%" PRId64, left);
        cJSON *element = draw(drawing, json_get(type, "element"), path);
        if (is_list)
            cJSON_AddItemToArray(elements, element);
        else
            json_set(elements, key, element);
    }
    return elements;
}

bool values_draw_null(const cJSON *type, struct random *random)
{
    return !json_bool(type, "required") && random_chance(random, NULL_PERCENT);
}

static cJSON *draw(struct drawing *drawing, const cJSON *type, const char *path)
{
    const struct values_setting *setting = drawing->setting;
    cJSON *chosen = setting && !json_get(type, "element")
                        ? setting->choose(setting->context, type, path)
                        : NULL;
    if (chosen)
        return chosen;
    const cJSON *choices = json_get(type, "element") ? NULL : json_get(drawing->choices, path);
    if (choices) {
        int64_t index = random_below(&drawing->random, cJSON_GetArraySize(choices));
        return cJSON_Duplicate(cJSON_GetArrayItem(choices, (int)index), true);
    }
    if (!drawing->is_key && values_draw_null(type, &drawing->random))
        return cJSON_CreateNull();
    if (json_get(type, "element"))
        return draw_elements(drawing, type, path);
    if (!json_get(type, "fields"))
        return draw_scalar(drawing, type);
    cJSON *object = cJSON_CreateObject();
    JSON_EACH (field, json_get(type, "fields")) {
        g_autofree char *inner = g_strconcat(path, ".", json_text(field, "name"), NULL);
        json_set(object, json_text(field, "name"), draw(drawing, field, inner));
    }
    return object;
}

/* Each column of a composite key repeats, so a job that goes by only one of them is caught. */
static cJSON *draw_key(const cJSON *source, const cJSON *column, const struct values_order *order)
{
    const cJSON *key = json_get(source, "key");
    const char *name = json_text(column, "name");
    int count = cJSON_GetArraySize(key);
    int64_t position = order->key;
    if (count > 1)
        position = g_str_equal(cJSON_GetArrayItem(key, count - 1)->valuestring, name)
                       ? order->key / KEY_VARIANTS
                       : order->key % KEY_VARIANTS;
    struct drawing drawing = {json_get(source, "values"), random_open(order->seed, name, position),
                              .is_key = true};
    return draw(&drawing, column, name);
}

static cJSON *make_write_id(const cJSON *column, int64_t write_id)
{
    g_autofree char *text = g_strdup_printf("%" PRId64, write_id);
    return column_type_of(column)->is_quoted ? cJSON_CreateString(text) : cJSON_CreateRaw(text);
}

/* Each operation has a step of its own. Within it the times rise, less each record's lateness. */
static cJSON *make_event_time(const cJSON *column, const cJSON *event_time, int64_t write_id,
                              struct random *random)
{
    int64_t step_ms = json_int(event_time, "step_ms");
    int64_t due_ms = VALUES_FIRST_EVENT_MS + write_id / ROW_IDS_PER_OPERATION * step_ms +
                     MIN(write_id % ROW_IDS_PER_OPERATION, step_ms - 1);
    return column_type_of(column)->spell_moment(
        due_ms - random_below(random, json_int(event_time, "lateness_ms") + 1));
}

char *values_make_row(const cJSON *source, const struct values_order *order)
{
    struct drawing drawing = {
        json_get(source, "values"),
        random_open(order->seed + (uint64_t)order->attempt, "declared row", order->write_id)};
    const cJSON *event_time = json_get(source, "event_time");
    g_autoptr(cJSON) row = cJSON_CreateObject();
    JSON_EACH (column, json_get(source, "columns")) {
        const char *name = json_text(column, "name");
        if (json_is(source, "write_id", name))
            json_set(row, name, make_write_id(column, order->write_id));
        else if (json_is(event_time, "column", name))
            json_set(row, name,
                     make_event_time(column, event_time, order->write_id, &drawing.random));
        else if (json_lists(json_get(source, "key"), name))
            json_set(row, name, draw_key(source, column, order));
        else
            json_set(row, name, draw(&drawing, column, name));
    }
    return cJSON_PrintUnformatted(row);
}

cJSON *values_draw_row(const cJSON *source, const struct values_setting *setting)
{
    struct drawing drawing = {json_get(source, "values"),
                              random_open(setting->seed, "declared row", setting->write_id),
                              .setting = setting};
    cJSON *row = cJSON_CreateObject();
    JSON_EACH (column, json_get(source, "columns")) {
        const char *name = json_text(column, "name");
        json_set(row, name,
                 json_is(source, "write_id", name) ? make_write_id(column, setting->write_id)
                                                   : draw(&drawing, column, name));
    }
    return row;
}

/* Digits suit a string too, which a job may cast to join it with a number. */
cJSON *values_numbered(const cJSON *type, const cJSON *choices, uint64_t seed, int64_t number)
{
    if (choices)
        return cJSON_Duplicate(
            cJSON_GetArrayItem(choices, (int)(MAX(number, 0) % cJSON_GetArraySize(choices))), true);
    const struct column_type *known = column_type_of(type);
    g_autofree char *digits = g_strdup_printf("%" PRId64, number + 1);
    g_autoptr(cJSON) text = cJSON_CreateString(digits);
    g_autofree char *spelled = known->spell(type, text);
    bool is_too_long =
        known->form == FORM_SIZED &&
        (int64_t)strlen(digits) > json_int(type, "precision") - json_int(type, "scale");
    if (g_strcmp0(spelled, digits) == 0 && !is_too_long && !known->spell_read)
        return known->is_quoted ? g_steal_pointer(&text) : cJSON_CreateRaw(digits);
    struct random random = random_open(seed, "numbered value", number);
    return known->draw(
        &(struct value_draw){type, &random, .is_key = true, .now_ms = VALUES_FIRST_EVENT_MS});
}

const cJSON *values_find_path(const cJSON *source, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, ".", 0);
    const cJSON *fields = json_get(source, "columns");
    const cJSON *type = NULL;
    for (char **name = names; *name; name++) {
        type = json_find(fields, "name", *name);
        while (json_get(type, "element"))
            type = json_get(type, "element");
        fields = json_get(type, "fields");
    }
    return type;
}
