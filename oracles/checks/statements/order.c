/* Serializability. A write whose base is older than its parent missed the commit after that base,
 * or a newer base would do. So it must come before that rival. That closes a cycle if someone read
 * the rival's commit without the write's, or if no other order gives the same table. */
#include "base/each.h"
#include "oracles/checks/statements/checks.h"
#include "oracles/expected/statements/queries.h"

enum { RACER_LIMIT = 4, CHOICE_LIMIT = 4 }; /* beyond these, not every order is tried */

static const struct read *find_scan_between(const struct worlds *worlds, const struct span *sights,
                                            const struct world *rival, const struct world *world)
{
    POINTERS_EACH (struct read, read, worlds->record->reads) {
        if (read->scope == READ_HEAD && queries_is_scan(worlds, read) &&
            sights[read_at].oldest >= rival->position && sights[read_at].newest < world->position)
            return read;
    }
    return NULL;
}

/* With nothing else in its way, a recompute amounts to an update. */
static GPtrArray *run_alone(struct worlds *worlds, const struct world *world,
                            const struct table_state *state)
{
    g_autoptr(cJSON) statement = cJSON_Duplicate(worlds_statement(worlds, world->author), true);
    if (world->author->kind == OP_RECOMPUTE) {
        json_set_text(statement, "kind", op_name(OP_UPDATE));
        cJSON_DeleteItemFromObject(statement, "values");
    }
    struct attempt attempt = {statement, world->author->id, &world->base->state, state, state};
    return transitions_of(&worlds->evaluator, &attempt);
}

/* Whether some order of the commits in `rest` leads from `state` to `goal`, each alone. True too if
 * there is no telling. */
static bool has_serial_order(struct worlds *worlds, const GPtrArray *rest,
                             const struct table_state *state, const struct table_state *goal)
{
    POINTERS_EACH (const struct world, first, rest) {
        g_autoptr(GPtrArray) others = g_ptr_array_copy((GPtrArray *)rest, NULL, NULL);
        g_autoptr(GPtrArray) transitions = run_alone(worlds, first, state);
        g_ptr_array_remove_index(others, first_at);
        /* A recompute may have taken a null in one way as it read, and in another as it wrote. */
        if (!transitions || transitions->len == 0 ||
            transitions->len > (first->author->kind == OP_RECOMPUTE ? 1 : CHOICE_LIMIT))
            return true;
        POINTERS_EACH (struct transition, transition, transitions) {
            if (has_serial_order(worlds, others, &transition->after, goal))
                return true;
        }
    }
    return rest->len == 0 && state_equals(state, goal);
}

/* The write and the commits since its base, oldest last. NULL if one of those acted on a still
 * older version, and so may belong before that base. */
static GPtrArray *list_racers(const struct world *world)
{
    g_autoptr(GPtrArray) racers = g_ptr_array_new();
    for (const struct world *each = world; each != world->base; each = each->parent) {
        if (each->base && each->base->depth < world->base->depth)
            return NULL;
        if (each->base && !state_equals(&each->state, &each->parent->state))
            g_ptr_array_add(racers, (void *)each);
    }
    return g_steal_pointer(&racers);
}

static const struct world *find_rival(const struct world *world)
{
    const struct world *rival = NULL;
    for (const struct world *each = world->parent; each != world->base; each = each->parent) {
        if (each->base && !state_equals(&each->state, &each->parent->state))
            rival = each;
    }
    return rival;
}

/* A world that was charged has followed the table, and no order would give that. */
static void check_commit(struct worlds *worlds, struct world *last, const struct span *sights,
                         const struct world *world)
{
    const cJSON *statement = worlds_statement(worlds, world->author);
    const struct world *rival = find_rival(world);
    if (!rival || json_get(statement, "transaction") || rival->is_in_gap || world->is_in_gap ||
        world->cost > world->base->cost)
        return;
    bool can_be_seen =
        !json_get(statement, "ref") && !state_equals(&world->state, &world->parent->state);
    const struct read *read = can_be_seen ? find_scan_between(worlds, sights, rival, world) : NULL;
    g_autoptr(GPtrArray) racers = list_racers(world);
    struct anomaly anomaly = {WRITE_SKEW, world->author, rival->author, read};
    if (racers && racers->len <= RACER_LIMIT &&
        !has_serial_order(worlds, racers, &world->base->state, &world->state))
        world_charge(worlds, last, COST_OF_SKEW, anomaly,
                     "%s missed what %s did; both were committed, and no order of the commits "
                     "since %s gives %s",
                     LABEL(world->author), LABEL(rival->author), world_name(worlds, world->base),
                     world_name(worlds, world));
    else if (read)
        world_charge(
            worlds, last, COST_OF_SKEW, anomaly,
            "%s missed what %s did, so it must come first, yet %s saw the second without the first",
            LABEL(world->author), LABEL(rival->author), LABEL(read->op));
}

void statements_check_order(struct worlds *worlds, struct world *last, const struct span *sights)
{
    for (const struct world *world = last; world; world = world->parent) {
        if (world->base && op_changes_rows(world->author->kind) && world->base != world->parent)
            check_commit(worlds, last, sights, world);
    }
}
