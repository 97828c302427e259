#include "search/quarry.h"

#include "base/each.h"
#include "base/names.h"
#include "reports/result.h"
#include "worker/folder.h"

bool quarry_open(struct quarry *quarry, const char *folder, const GPtrArray *kinds,
                 struct error *error)
{
    *quarry = (struct quarry){folder, .kinds = cJSON_CreateArray()};
    if (!(quarry->plan = folder_read_plan(folder, error)) ||
        !(quarry->result = result_of_case(folder, error)))
        return false;
    if (!json_is(quarry->result, "verdict", "violation"))
        return error_input(error, "%s is no violation: its verdict is \"%s\"", folder,
                           json_text(quarry->result, "verdict"));
    g_autoptr(GPtrArray) shown = names_new();
    JSON_EACH (anomaly, json_get(quarry->result, "anomalies"))
        names_add(shown, json_text(anomaly, "kind"));
    POINTERS_EACH (char, kind, kinds->len ? kinds : shown) {
        if (names_find(names_of(shown), kind) < 0)
            return names_refuse(names_of(shown), "anomaly", kind, error) ||
                   error_prefix(error, "--kind, for %s", folder);
        json_push_once(quarry->kinds, kind);
    }
    return true;
}

void quarry_close(struct quarry *quarry)
{
    g_clear_pointer(&quarry->plan, plan_free);
    g_clear_pointer(&quarry->result, cJSON_Delete);
    g_clear_pointer(&quarry->kinds, cJSON_Delete);
}

int quarry_count_shown(const struct quarry *quarry, const cJSON *result)
{
    g_autoptr(cJSON) shown = cJSON_CreateArray();
    JSON_EACH (anomaly, json_get(result, "anomalies")) {
        if (json_lists(quarry->kinds, json_text(anomaly, "kind")))
            json_push_once(shown, json_text(anomaly, "kind"));
    }
    return cJSON_GetArraySize(shown);
}
