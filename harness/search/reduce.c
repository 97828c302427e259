#include "search/reduce.h"

#include "model/role.h"
#include "search/statements/simplify.h"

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

/* The actors of a role are numbered, so one that stays keeps all before it. */
static void keep_actor(int64_t *counts, const char *name)
{
    struct client_name actor = role_parse_client(name);
    if (actor.member)
        counts[actor.role] = MAX(counts[actor.role], g_ascii_strtoll(actor.member, NULL, 10));
}

static void keep_nodes(cJSON *fault, const char *key, const cJSON *used)
{
    if (!json_first(json_get(fault, key)))
        return;
    cJSON *kept = cJSON_CreateArray();
    JSON_EACH (node, json_get(fault, key)) {
        const char *member = role_parse_client(node->valuestring).member;
        bool is_actor = member && g_ascii_string_to_unsigned(member, 10, 0, INT32_MAX, NULL, NULL);
        json_push_once(kept,
                       !is_actor || json_lists(used, node->valuestring) ? node->valuestring : NULL);
    }
    json_set(fault, key, kept);
}

static void dismiss_idle_actors(struct reducer *reducer)
{
    cJSON *candidate = cJSON_Duplicate(reducer->best, true);
    int64_t counts[ROLES] = {[ROLE_WRITER] = 1};
    g_autoptr(cJSON) used = cJSON_CreateArray();
    JSON_EACH (op, json_get(candidate, "operations")) {
        keep_actor(counts, json_text(op, "actor"));
        json_push_once(used, json_text(op, "actor"));
    }
    cJSON *actors = json_object_at(candidate, "actors");
    json_set_int(actors, "writers", counts[ROLE_WRITER]);
    json_set_int(actors, "readers", counts[ROLE_READER]);
    json_set_int(actors, "maintainers", counts[ROLE_MAINTAINER]);
    JSON_EACH (fault, json_get(candidate, "faults")) {
        keep_nodes(fault, "target", used);
        keep_nodes(fault, "rival", used);
    }
    reduce_try(reducer, candidate);
}

/* A form that wins takes the place of the one before, so the count goes on from there. */
static bool simplify_statements(struct reducer *reducer)
{
    bool has_shrunk = false;
    cJSON *candidate = NULL;
    for (int nth = 0; (candidate = simplify_nth(reducer->best, nth));) {
        bool wins = reduce_try(reducer, candidate);
        has_shrunk |= wins;
        nth += !wins;
    }
    return has_shrunk;
}

/* A fault may do no more than put the operations into the order that the bug needs. */
static void serialise(struct reducer *reducer)
{
    if (!json_first(json_get(reducer->best, "faults")) || json_get(reducer->best, "stream"))
        return;
    cJSON *candidate = cJSON_Duplicate(reducer->best, true);
    json_set(candidate, "faults", cJSON_CreateArray());
    JSON_EACH (op, json_get(candidate, "operations")) {
        if (json_int(op, "id") > 0)
            json_set_bool(op, "waits", true);
    }
    reduce_try(reducer, candidate);
}

void reduce_fully(struct reducer *reducer)
{
    thin_out(reducer, (struct place){"faults", -1});
    while (thin_out(reducer, (struct place){"operations", -1}) &&
           thin_out(reducer, (struct place){"faults", -1}))
        continue;
    serialise(reducer);
    while (json_get(reducer->best, "table") && simplify_statements(reducer))
        thin_out(reducer, (struct place){"operations", -1});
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
