#include "model/schema/event_clock.h"

#include "model/schema/column_type.h"
#include "model/schema/values.h"

enum { USUAL_STEP_MS = 5000 };

struct event_clock {
    int64_t step_ms;
    int64_t due_ms; /* no time that was given is later */
    GHashTable *given;
};

struct event_clock *event_clock_new(const cJSON *tables)
{
    struct event_clock clock = {.given = g_hash_table_new(NULL, NULL)};
    JSON_EACH (source, json_get(tables, "sources"))
        clock.step_ms = MAX(clock.step_ms, json_int(json_get(source, "event_time"), "step_ms"));
    clock.step_ms = clock.step_ms ? clock.step_ms : USUAL_STEP_MS;
    return g_memdup2(&clock, sizeof clock);
}

void event_clock_free(struct event_clock *clock)
{
    g_hash_table_unref(clock->given);
    g_free(clock);
}

int64_t event_clock_next(struct event_clock *clock, const cJSON *source, struct random *random,
                         int64_t op, int64_t index, int64_t count)
{
    const cJSON *event_time = json_get(source, "event_time");
    int64_t grain_ms = json_get(event_time, "grain") ? 1000 : 1;
    int64_t paced_ms = VALUES_FIRST_EVENT_MS + op * clock->step_ms + index * clock->step_ms / count;
    clock->due_ms = MAX(paced_ms / grain_ms, clock->due_ms / grain_ms + 1) * grain_ms;
    int64_t late = random_below(random, json_int(event_time, "lateness_ms") / grain_ms + 1);
    int64_t event_ms = clock->due_ms - late * grain_ms;
    while (!g_hash_table_add(clock->given, (void *)(intptr_t)event_ms))
        event_ms += grain_ms;
    return event_ms;
}

static const char *column_name(const cJSON *source)
{
    return json_text(json_get(source, "event_time"), "column");
}

static bool counts_seconds(const cJSON *source)
{
    return json_is(json_get(source, "event_time"), "grain", "epoch-seconds");
}

void event_clock_stamp(const cJSON *source, cJSON *row, int64_t event_ms)
{
    const char *name = column_name(source);
    if (name && counts_seconds(source))
        json_set_int(row, name, event_ms / 1000);
    else if (name)
        json_set(row, name,
                 column_type_of(json_find(json_get(source, "columns"), "name", name))
                     ->spell_moment(event_ms));
}

int64_t event_clock_read(const cJSON *source, const cJSON *row, int64_t otherwise_ms)
{
    const cJSON *value = column_name(source) ? json_get(row, column_name(source)) : NULL;
    if (!value)
        return otherwise_ms;
    if (cJSON_IsRaw(value))
        return CLAMP(g_ascii_strtoll(value->valuestring, NULL, 10), 0, INT64_MAX / 1000) *
               (counts_seconds(source) ? 1000 : 1);
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    g_autoptr(GDateTime) time =
        cJSON_IsString(value) ? g_date_time_new_from_iso8601(value->valuestring, zone) : NULL;
    return time
               ? MAX(g_date_time_to_unix(time) * 1000 + g_date_time_get_microsecond(time) / 1000, 0)
               : otherwise_ms;
}
