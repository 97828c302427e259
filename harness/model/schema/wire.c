#include "model/schema/wire.h"

#include <string.h>

cJSON *wire_key(const cJSON *source, const cJSON *row)
{
    cJSON *key = json_get(source, "key") ? cJSON_CreateObject() : NULL;
    JSON_EACH (name, json_get(source, "key"))
        json_set_copy(key, name->valuestring, json_get(row, name->valuestring));
    return key;
}

/* A time with a zone must end in Z, which the spelling of spelling.h leaves out. */
static void respell_times(const cJSON *fields, const cJSON *element, cJSON *parent, char separator)
{
    JSON_EACH (value, parent) {
        const cJSON *type = element ? element : json_find(fields, "name", value->string);
        bool has_zone = json_is(type, "type", "timestamptz");
        if (cJSON_IsString(value) && (has_zone || json_is(type, "type", "timestamp"))) {
            g_autofree char *text = g_strconcat(
                value->valuestring,
                has_zone && !g_str_has_suffix(value->valuestring, "Z") ? "Z" : "", NULL);
            cJSON_SetValuestring(value, g_strdelimit(text, "T ", separator));
        }
        respell_times(json_get(type, "fields"), json_get(type, "element"), value, separator);
    }
}

static cJSON *spell_row(const cJSON *source, const cJSON *row)
{
    cJSON *spelled = row ? cJSON_Duplicate(row, true) : cJSON_CreateNull();
    respell_times(json_get(source, "columns"), NULL, spelled,
                  json_bool(source, "sql_times") ? ' ' : 'T');
    return spelled;
}

static cJSON *make_envelope(const cJSON *source, const struct wire_change *change)
{
    cJSON *envelope = cJSON_CreateObject();
    json_set(envelope, "before", spell_row(source, change->before));
    json_set(envelope, "after", spell_row(source, change->after));
    cJSON *origin = json_object_at(envelope, "source");
    json_set_text(origin, "db", "lakequake");
    json_set_copy(origin, "table", json_get(source, "name"));
    json_set_int(origin, "ts_ms", change->event_ms);
    json_set_text(envelope, "op", !change->before ? "c" : change->after ? "u" : "d");
    json_set_int(envelope, "ts_ms", change->event_ms);
    if (!json_bool(source, "has_payload"))
        return envelope;
    cJSON *whole = json_literal("{'schema': {}}");
    json_set(whole, "payload", envelope);
    return whole;
}

char *wire_line(const cJSON *source, const struct wire_change *change)
{
    g_autoptr(cJSON) line = cJSON_CreateObject();
    g_autoptr(cJSON) row = spell_row(source, change->after ? change->after : change->before);
    g_autoptr(cJSON) key = wire_key(source, row);
    bool has_envelope = json_is(source, "format", "debezium-json") && !change->is_tombstone;
    json_set_long(line, "id", change->id);
    json_set_int(line, "source", change->source);
    json_set_long(line, "time", change->event_ms);
    json_set_copy(line, "key", json_bool(source, "raw_key") ? json_first(key) : key);
    json_set(line, "value",
             has_envelope ? make_envelope(source, change) : spell_row(source, change->after));
    return cJSON_PrintUnformatted(line);
}
