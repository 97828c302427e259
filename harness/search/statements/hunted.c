#include "search/statements/hunted.h"

#include "base/names.h"
#include "model/request_faults.h"
#include "model/statement/needs.h"
#include "search/statements/inventor.h"
#include "search/swarm_faults.h"

enum { KEYED_EVERY = 5, FEWEST_STATEMENTS = 10, MOST_STATEMENTS = 22, FREE_BACKOFF_MS = 100 };

/* Kinds that show their bugs only together. A case has a theme or not, and then most of its kinds.
 */
static const struct theme {
    int percent;
    enum op_kind kinds[8]; /* up to the first append */
} themes[] = {
    {30,
     {OP_ADD_COLUMN, OP_RENAME_COLUMN, OP_WIDEN_COLUMN, OP_DROP_COLUMN, OP_REPARTITION,
      OP_SET_ORDER}},
    {35,
     {OP_PASS_TIME, OP_VACUUM, OP_EXPIRE, OP_CLEAN_LOG, OP_CHECKPOINT, OP_COMPACT, OP_READD_FILES}},
    {30, {OP_TAG, OP_BRANCH, OP_DROP_REF, OP_EXPIRE}},
    {8, {OP_CREATE, OP_DROP}},
    {5, {OP_RENAME}},
    {15, {OP_OVERWRITE_PARTITIONS}},
};

/* These are in half of all cases, with a theme or not. */
static const enum op_kind everyday[] = {
    OP_DELETE,          OP_UPDATE, OP_MERGE,    OP_OVERWRITE,   OP_RECOMPUTE,  OP_COMPACT,
    OP_REPLACE,         OP_IMPORT, OP_ROLLBACK, OP_TIME_TRAVEL, OP_CHECKPOINT, OP_REWRITE_MANIFESTS,
    OP_REWRITE_DELETES,
};

bool hunted_is_statement_case(const struct swarm *swarm, int64_t number)
{
    const cJSON *patch = swarm->search->patch;
    const cJSON *capabilities = swarm->profile->capabilities;
    if (json_get(patch, "table") ||
        (!search_is_stream(swarm->search) && !json_lists(capabilities, op_name(OP_APPEND))))
        return true;
    for (const char *const *key = NAMES("workload", "application", "actors", "operations"); *key;
         key++) {
        if (json_get(patch, *key))
            return false;
    }
    return !search_is_stream(swarm->search) && json_lists(capabilities, NEEDS_STATEMENTS) &&
           number % KEYED_EVERY != 0;
}

cJSON *hunted_clean_append(const struct search *search)
{
    struct scenario scenario = search_new_scenario(search);
    cJSON *json = scenario_to_json(&scenario);
    json_object_at(json, "table");
    for (int id = SEARCH_SUBJECT - 1; id <= SEARCH_SUBJECT; id++)
        cJSON_AddItemToArray(
            json_array_at(json, "operations"),
            json_literal("{'id': %d, 'actor': '%s', 'kind': 'append', 'values': [{}]}", id,
                         SEARCH_FIRST_WRITER));
    scenario_clear(&scenario);
    return json;
}

static void allow(struct inventor *inventor, enum op_kind kind, int percent)
{
    inventor->kinds[kind] |= inventor_chance(inventor, percent) && inventor_can_do(inventor, kind);
}

/* A rollback that races a vacuum may bring back files that are old enough to go. */
static void draw_kinds_of_case(struct inventor *inventor, bool is_serial)
{
    bool *kinds = inventor->kinds;
    kinds[OP_APPEND] = kinds[OP_READ] = true;
    for (size_t i = 0; i < G_N_ELEMENTS(everyday); i++)
        allow(inventor, everyday[i], op_types[everyday[i]].statement.weight > 3 ? 65 : 30);
    for (const struct theme *theme = themes; theme < themes + G_N_ELEMENTS(themes); theme++) {
        bool is_taken = inventor_chance(inventor, theme->percent);
        for (const enum op_kind *kind = theme->kinds; is_taken && *kind != OP_APPEND; kind++)
            allow(inventor, *kind, kind == theme->kinds ? 100 : 80);
    }
    kinds[OP_RENAME] &= !kinds[OP_CREATE];
    kinds[OP_ROLLBACK] &= is_serial || !kinds[OP_VACUUM];
}

static enum op_kind draw_kind(struct inventor *inventor)
{
    int total = 0;
    for (enum op_kind kind = 0; kind < OP_KINDS; kind++)
        total += inventor->kinds[kind] * op_types[kind].statement.weight;
    enum op_kind kind = 0;
    for (int left = draw_between(inventor->draw, 1, total);
         (left -= inventor->kinds[kind] * op_types[kind].statement.weight) > 0;)
        kind++;
    return kind;
}

static void add(struct inventor *inventor, enum op_kind kind, bool waits)
{
    int writers = (int)inventor->draw->scenario.actors.writers;
    g_autofree char *actor =
        op_only_reads(kind)
            ? g_strdup("reader-1")
            : g_strdup_printf("writer-%d", (int)inventor_next_id(inventor) % writers + 1);
    cJSON *op = inventor_add(inventor, kind, actor);
    if (op && waits)
        json_set_bool(op, "waits", true);
}

/* The first few fill the table. Whatever follows a creation waits for it, unless it is a rival's.
 */
static void add_statements(struct inventor *inventor, bool is_serial)
{
    int count = draw_between(inventor->draw, FEWEST_STATEMENTS, MOST_STATEMENTS);
    int filled = draw_between(inventor->draw, 1, 4);
    int waiting = SWARM_WRITERS + 1;
    enum op_kind last = inventor->kinds[OP_CREATE] ? OP_DROP : OP_APPEND;
    for (int tries = 0; tries < 2 * count && inventor_next_id(inventor) <= count; tries++) {
        enum op_kind kind = filled-- > 0 ? OP_APPEND : draw_kind(inventor);
        bool races = last == OP_CREATE && !is_serial && inventor_chance(inventor, 50);
        if (last == OP_DROP || races)
            kind = OP_CREATE;
        add(inventor, kind, is_serial || (!races && (waiting-- > 0 || last == OP_DROP)));
        waiting = kind == OP_CREATE ? SWARM_WRITERS : waiting;
        last = races ? OP_APPEND : kind;
    }
}

/* A commit that is delivered after hours have passed may rightly find its files gone. */
static cJSON *draw_faults(struct inventor *inventor, int count)
{
    cJSON *faults = cJSON_CreateArray();
    for (; count > 0; count--) {
        g_autoptr(cJSON) fault = swarm_draw_fault(inventor->draw);
        if (!inventor->kinds[OP_PASS_TIME] ||
            !request_fault_has(json_text(fault, "name"), TRAIT_OUTLIVES))
            cJSON_AddItemToArray(faults, g_steal_pointer(&fault));
    }
    return faults;
}

/* Half are serial: most bugs of a statement need no rival, and such a case is the quickest. */
cJSON *hunted_scenario(const struct swarm *swarm, uint64_t seed, struct error *error)
{
    struct draw draw = {swarm, random_open(seed, "statements", 0),
                        search_new_scenario(swarm->search)};
    struct inventor inventor = {&draw};
    struct scenario *scenario = &draw.scenario;
    bool is_serial = inventor_chance(&inventor, 50);
    cJSON *json = NULL;
    scenario->actors = (struct scenario_actors){is_serial ? 2 : SWARM_WRITERS, 1};
    if (!is_serial && (swarm->is_blind || inventor_chance(&inventor, 10))) {
        scenario->is_lockstep = false;
        scenario->limits.backoff_ms = FREE_BACKOFF_MS;
    }
    draw_kinds_of_case(&inventor, is_serial);
    if (inventor_open(&inventor, json_get(swarm->search->patch, "table"), error)) {
        add_statements(&inventor, is_serial);
        scenario->table = inventor.declared;
        scenario->workload.operations = inventor_next_id(&inventor) - 1;
        cJSON *faults =
            draw_faults(&inventor, is_serial || scenario->workload.operations < FEWEST_STATEMENTS
                                       ? 0
                                       : draw_between(&draw, 0, 2));
        json = scenario_to_json(scenario);
        json_set_copy(json, "operations", inventor.ops);
        json_set(json, "faults", faults);
    }
    inventor_close(&inventor);
    scenario_clear(scenario);
    return json;
}
