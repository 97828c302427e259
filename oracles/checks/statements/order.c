/* Serializability. A write whose base is older than its parent missed the commit after that base,
 * or a newer base would do. So it must come before that rival. That closes a cycle if someone read
 * the rival's commit without the write's, or if the rival would then have done something else. */
#include "base/each.h"
#include "oracles/checks/statements/checks.h"
#include "oracles/expected/statements/queries.h"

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

/* A recompute may not, where its read and its overwrite took a null in different ways. */
static bool repeats_alone(struct worlds *worlds, const struct world *world)
{
    g_autoptr(GPtrArray) transitions = run_alone(worlds, world, &world->base->state);
    POINTERS_EACH (struct transition, transition, transitions) {
        if (state_equals(&transition->after, &world->state))
            return true;
    }
    return false;
}

/* True too if there is no telling. */
static bool works_the_other_way(struct worlds *worlds, const struct world *rival,
                                const struct world *world)
{
    g_autoptr(GPtrArray) firsts = run_alone(worlds, world, &world->base->state);
    POINTERS_EACH (struct transition, first, firsts) {
        g_autoptr(GPtrArray) seconds = run_alone(worlds, rival, &first->after);
        POINTERS_EACH (struct transition, second, seconds) {
            if (state_equals(&second->after, &world->state))
                return true;
        }
        if (!seconds || seconds->len == 0)
            return true;
    }
    return !firsts || firsts->len == 0;
}

static bool has_doubtful_rows(struct worlds *worlds, const struct world *world)
{
    g_autoptr(GPtrArray) transitions =
        op_reads_first(world->author->kind) ? run_alone(worlds, world, &world->base->state) : NULL;
    return transitions && transitions->len > 1;
}

static void check_commit(struct worlds *worlds, struct world *last, const struct span *sights,
                         const struct world *world)
{
    const struct world *rival = NULL;
    int rivals = 0;
    for (const struct world *each = world->parent; each != world->base; each = each->parent) {
        if (each->base && !state_equals(&each->state, &each->parent->state)) {
            rival = each;
            rivals++;
        }
    }
    if (!rival || json_get(worlds_statement(worlds, world->author), "transaction") ||
        rival->is_in_gap || world->is_in_gap || state_equals(&world->state, &world->parent->state))
        return;
    const struct read *read = json_get(worlds_statement(worlds, world->author), "ref")
                                  ? NULL
                                  : find_scan_between(worlds, sights, rival, world);
    struct anomaly anomaly = {WRITE_SKEW, world->author, rival->author, read};
    if (rivals == 1 && !has_doubtful_rows(worlds, world) && !op_rewinds(rival->author->kind) &&
        repeats_alone(worlds, rival) && !works_the_other_way(worlds, rival, world))
        world_charge(worlds, last, COST_OF_SKEW, anomaly,
                     "%s and %s each missed what the other did; both were committed, and no order "
                     "of the two gives %s",
                     LABEL(world->author), LABEL(rival->author), world_name(worlds, world));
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
