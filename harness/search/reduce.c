#include "search/reduce.h"

#include <string.h>

bool reduce_try(struct reducer *reducer, cJSON *candidate)
{
    bool wins = !cJSON_Compare(candidate, reducer->best, true) &&
                reducer->holds(reducer->context, candidate);
    cJSON_Delete(wins ? reducer->best : candidate);
    if (wins)
        reducer->best = candidate;
    return wins;
}

/* One of the scenario's own lists, or with an `op` from 0 on, that operation's. */
struct place {
    const char *list;
    int op;
};

static cJSON *list_at(const cJSON *scenario, struct place place)
{
    return json_get(place.op < 0 ? scenario
                                 : cJSON_GetArrayItem(json_get(scenario, "operations"), place.op),
                    place.list);
}

/* Tries without each half, then each quarter, and so on down to each element; the last first. */
static bool thin_out(struct reducer *reducer, struct place place)
{
    bool has_shrunk = false;
    int count = cJSON_GetArraySize(list_at(reducer->best, place));
    for (int size = (count + 1) / 2; size > 0; size = size == 1 ? 0 : (size + 1) / 2) {
        for (int end = cJSON_GetArraySize(list_at(reducer->best, place)); end > 0; end -= size) {
            cJSON *candidate = cJSON_Duplicate(reducer->best, true);
            for (int index = end - 1; index >= MAX(end - size, 0); index--)
                cJSON_DeleteItemFromArray(list_at(candidate, place), index);
            has_shrunk |= reduce_try(reducer, candidate);
        }
    }
    return has_shrunk;
}

static void set_to_one(struct reducer *reducer, const char *list, const char *key)
{
    for (int i = 0; i < cJSON_GetArraySize(json_get(reducer->best, list)); i++) {
        cJSON *candidate = cJSON_Duplicate(reducer->best, true);
        cJSON *item = cJSON_GetArrayItem(json_get(candidate, list), i);
        if (json_get(item, key))
            json_set_int(item, key, 1);
        reduce_try(reducer, candidate);
    }
}

static void keep_actor(cJSON *actors, const char *name)
{
    JSON_EACH (count, actors) {
        size_t length = strlen(count->string) - 1; /* "writers" has "writer-2" */
        if (strncmp(name, count->string, length) == 0 && name[length] == '-')
            cJSON_SetNumberHelper(count,
                                  MAX(count->valuedouble, g_ascii_strtod(name + length + 1, NULL)));
    }
}

static void keep_nodes(cJSON *fault, const char *key, const cJSON *used)
{
    if (!json_first(json_get(fault, key)))
        return;
    cJSON *kept = cJSON_CreateArray();
    JSON_EACH (node, json_get(fault, key)) {
        bool is_actor =
            g_regex_match_simple("^(writer|reader|maintainer)-\\d+$", node->valuestring, 0, 0);
        json_push_once(kept,
                       !is_actor || json_lists(used, node->valuestring) ? node->valuestring : NULL);
    }
    json_set(fault, key, kept);
}

static void dismiss_idle_actors(struct reducer *reducer)
{
    cJSON *candidate = cJSON_Duplicate(reducer->best, true);
    cJSON *actors = json_set(candidate, "actors",
                             json_literal("{'writers': 1, 'readers': 0, 'maintainers': 0}"));
    g_autoptr(cJSON) used = cJSON_CreateArray();
    JSON_EACH (op, json_get(candidate, "operations")) {
        keep_actor(actors, json_text(op, "actor"));
        json_push_once(used, json_text(op, "actor"));
    }
    JSON_EACH (fault, json_get(candidate, "faults")) {
        keep_nodes(fault, "target", used);
        keep_nodes(fault, "rival", used);
    }
    reduce_try(reducer, candidate);
}

void reduce_fully(struct reducer *reducer)
{
    thin_out(reducer, (struct place){"faults", -1});
    while (thin_out(reducer, (struct place){"operations", -1}) &&
           thin_out(reducer, (struct place){"faults", -1}))
        continue;
    cJSON *plain = cJSON_Duplicate(reducer->best, true);
    json_set_bool(json_get(plain, "workload"), "partitioned", false);
    reduce_try(reducer, plain);
    set_to_one(reducer, "faults", "times");
    set_to_one(reducer, "operations", "rows");
    for (int op = 0; op < cJSON_GetArraySize(json_get(reducer->best, "operations")); op++)
        thin_out(reducer, (struct place){"keys", op});
    thin_out(reducer, (struct place){"operations", -1});
    if (!json_get(reducer->best, "stream"))
        dismiss_idle_actors(reducer);
}
