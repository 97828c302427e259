#include "oracles/expected/statements/succession.h"

#include "base/each.h"
#include "oracles/expected/knowledge.h"
#include "oracles/expected/statements/queries.h"

enum { ATTEMPT_LIMIT = 50000 }; /* for one record; some seconds */

/* The versions that an operation can have met, newest first. */
struct window_of_bases {
    const struct world *newest, *oldest;
};

/* One way in which an operation can have committed. */
struct candidate {
    const struct world *base;
    const struct transition *transition;
};

static bool brings_columns(const struct world *world, struct window_of_bases window)
{
    return world == window.oldest || world->state.columns != world->parent->state.columns ||
           world->state.partitioning != world->parent->state.partitioning;
}

static void try_base(struct worlds *worlds, struct attempt attempt, const struct world *base,
                     struct window_of_bases window, GArray *candidates)
{
    attempt.base = &base->state;
    for (const struct world *naming = base; naming != window.oldest->parent;
         naming = naming->parent) {
        if (!brings_columns(naming, window))
            continue;
        attempt.naming = &naming->state;
        if ((worlds->is_undecided |= ++worlds->attempts > ATTEMPT_LIMIT))
            return;
        GPtrArray *transitions = transitions_of(&worlds->evaluator, &attempt);
        worlds->is_undecided |= !transitions;
        if (transitions)
            g_ptr_array_add(worlds->transitions, transitions);
        POINTERS_EACH (struct transition, transition, transitions)
            g_array_append_vals(candidates, &(struct candidate){base, transition}, 1);
    }
}

/* One that read first has made its rows from what it read, whatever has happened since. */
static bool can_be_base(struct worlds *worlds, const struct operation *op, const struct world *base)
{
    POINTERS_EACH (struct read, read, op_reads_first(op->kind) ? worlds->record->reads : NULL) {
        if (read->op == op)
            return queries_fit(worlds, read, base, base, NULL) != FIT_NO;
    }
    return true;
}

static GArray *list_candidates(struct worlds *worlds, const struct world *parent,
                               const struct operation *op, struct window_of_bases window)
{
    const struct record *record = worlds->record;
    const struct world *target =
        world_at(parent, record_position(record, record_target(record, op)));
    struct attempt attempt = {worlds_statement(worlds, op), op->id, .parent = &parent->state,
                              .target = target ? &target->state : NULL};
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    const struct world *later = NULL;
    for (const struct world *base = window.newest; base != window.oldest->parent;
         base = base->parent) {
        bool is_new = !later || base->state.rows != later->state.rows ||
                      !state_equals(&base->state, &later->state);
        bool is_last_chance = base == window.oldest && candidates->len == 0;
        if (is_last_chance || (is_new && can_be_base(worlds, op, base)))
            try_base(worlds, attempt, base, window, candidates);
        later = base;
    }
    return candidates;
}

static bool can_have_been_idle(struct worlds *worlds, const struct world *world,
                               const struct operation *op)
{
    const struct world *oldest = world_oldest_for(worlds, world, op);
    const struct world *newest = world_newest_at(world, op->end_us);
    for (const struct world *base = newest; base; base = base->parent) {
        struct window_of_bases window = {base, base->depth > oldest->depth ? oldest : base};
        g_autoptr(GArray) candidates = list_candidates(worlds, base, op, window);
        ARRAY_EACH (struct candidate, candidate, candidates) {
            if (state_equals(&candidate->transition->after, &base->state))
                return true;
        }
        if (base->depth <= oldest->depth)
            break;
    }
    return false;
}

void succession_settle(struct worlds *worlds, struct world *world, const struct operation *op)
{
    if (op->outcome != OUTCOME_OK || op_only_reads(op->kind) || world_has_settled(world, op))
        return;
    world_settle(worlds, world, op);
    if (op_types[op->kind].statement.changes_state && !can_have_been_idle(worlds, world, op))
        world_charge(
            worlds, world, COST_OF_CAUSE, (struct anomaly){LOST_WRITE, op},
            "%s was acknowledged%s%s and had something to change, but the log has no commit of it",
            LABEL(op), op->version ? " as version " : "", op->version ? op->version : "");
}

static void settle_before(struct worlds *worlds, struct world *world, int64_t time_us)
{
    ARRAY_EACH (struct operation, op, worlds->record->operations) {
        if (op->end_us < time_us)
            succession_settle(worlds, world, op);
    }
}

static bool writes_key_of(const GArray *edits, const struct stored_row *row)
{
    ARRAY_EACH (struct edit, edit, edits) {
        if (edit->added &&
            !g_strcmp0(json_text(edit->added->values, "key"), json_text(row->values, "key")))
            return true;
    }
    return false;
}

/* The commit since `world`'s base that last removed the row, and how. */
static const struct world *find_remover(const struct world *world, const struct stored_row *row,
                                        bool *derives)
{
    for (const struct world *rival = world->parent; rival != world->base; rival = rival->parent) {
        ARRAY_EACH (struct edit, edit, rival->edits) {
            *derives = edit->derives;
            if (edit->removed == row)
                return rival;
        }
    }
    return NULL;
}

static bool write_the_same_ref(const struct worlds *worlds, const struct world *a,
                               const struct world *b)
{
    return !g_strcmp0(json_text(worlds_statement(worlds, a->author), "ref"),
                      json_text(worlds_statement(worlds, b->author), "ref"));
}

/* Two deletes of one row are fine, and so is a delete beside a blind upsert. An update beside
 * anything loses a change, and two upserts leave the key with two rows. A row that a rollback has
 * brought back is as it was. */
static void charge_clash(struct worlds *worlds, struct world *world)
{
    ARRAY_EACH (struct edit, edit, op_rewinds(world->author->kind) ? NULL : world->edits) {
        bool rival_derives = false;
        const struct world *rival =
            edit->removed ? find_remover(world, edit->removed, &rival_derives) : NULL;
        if (!rival || !write_the_same_ref(worlds, world, rival) ||
            (!json_get(worlds_statement(worlds, world->author), "ref") &&
             g_ptr_array_find((GPtrArray *)world->parent->state.rows, edit->removed, NULL)))
            continue;
        bool is_lost = edit->derives || rival_derives;
        if (!is_lost && !(writes_key_of(world->edits, edit->removed) &&
                          writes_key_of(rival->edits, edit->removed)))
            continue;
        g_autofree char *line = state_line(edit->removed, world->base->state.columns);
        world_charge(
            worlds, world, COST_OF_CAUSE,
            (struct anomaly){is_lost ? LOST_UPDATE : DUPLICATE_ROW, world->author, rival->author},
            "%s and %s both replaced the row %.400s, and both were committed; the second, as %s, "
            "should have been refused",
            LABEL(rival->author), LABEL(world->author), line, world_name(worlds, world));
        return;
    }
}

static bool has_twin(const GPtrArray *next, guint first, const struct world *world)
{
    for (guint i = first; i < next->len; i++) {
        const struct world *twin = next->pdata[i];
        if (twin->cost <= world->cost && state_equals(&twin->state, &world->state))
            return true;
    }
    return false;
}

/* `blank` is the next world as yet unchanged. Of those that end alike, the one with the newest base
 * is kept, so an older base means that no newer one would do. */
static void add_commits_of(struct worlds *worlds, const struct world *blank,
                           const struct operation *op, bool must_change, GPtrArray *next)
{
    const struct world *parent = blank->parent;
    struct world *ready = world_copy(worlds, blank);
    guint first = next->len;
    settle_before(worlds, ready, op->begin_us);
    world_settle(worlds, ready, op);
    ready->author = op;
    g_autoptr(GArray) candidates = list_candidates(
        worlds, parent, op, (struct window_of_bases){parent, world_oldest_for(worlds, parent, op)});
    ARRAY_EACH (struct candidate, candidate, candidates) {
        if (must_change && state_equals(&candidate->transition->after, &parent->state))
            continue;
        struct world *world = world_copy(worlds, ready);
        world->state = candidate->transition->after;
        world->edits = candidate->transition->edits;
        world->base = candidate->base;
        charge_clash(worlds, world);
        if (candidate->transition->repeats_transaction)
            world_charge(
                worlds, world, COST_OF_CAUSE, (struct anomaly){DUPLICATE_COMMIT, op},
                "%s was committed as %s, although its transaction had been committed before",
                LABEL(op), world_name(worlds, world));
        if (!has_twin(next, first, world))
            g_ptr_array_add(next, world);
    }
    if (next->len > first || must_change)
        return;
    if (op->kind == OP_CREATE && parent->state.exists)
        world_charge(worlds, ready, COST_OF_CAUSE, (struct anomaly){LOST_WRITE, op},
                     "%s was committed as %s, although the table existed", LABEL(op),
                     world_name(worlds, ready));
    g_ptr_array_add(next, ready);
}

static struct commit_time time_of(const struct worlds *worlds, int position)
{
    return g_array_index(worlds->record->statements->commit_times, struct commit_time, position);
}

static bool can_be_author(const struct worlds *worlds, const struct operation *op, int position)
{
    const struct inquiry *inquiry = worlds->inquiry;
    return record_statement(worlds->record, op)->was_sent && inquiry_commit_of(inquiry, op) < 0 &&
           (op_types[op->kind].statement.changes_state || op->kind == OP_REPARTITION) &&
           record_position(worlds->record, op->handle) < position &&
           op->begin_us <=
               MIN(knowledge_of(inquiry, position).since_us, time_of(worlds, position).by_us);
}

bool succession_can_suspect(const struct worlds *worlds, const struct operation *op)
{
    ARRAY_EACH (struct version, version, worlds->inquiry->versions) {
        if (!version->op && can_be_author(worlds, op, (int)version_at))
            return true;
    }
    return false;
}

static const struct world *find_commit_of(const struct world *world, const struct operation *op)
{
    while (world && world->author != op)
        world = world->parent;
    return world;
}

static void add_guesses(struct worlds *worlds, const struct world *blank, bool suspects,
                        GPtrArray *next)
{
    ARRAY_EACH (struct operation, op, worlds->record->operations) {
        const struct world *earlier = find_commit_of(blank, op);
        bool is_presumed = g_ptr_array_find(worlds->presumed, op, NULL);
        int cost = is_presumed ? 0 : COST_OF_CAUSE;
        if (!can_be_author(worlds, op, blank->position) ||
            (world_has_settled(blank, op) && !earlier) ||
            (!suspects && !is_presumed && (earlier || op->outcome == OUTCOME_FAIL)))
            continue;
        struct world *suspect = world_copy(worlds, blank);
        if (earlier)
            world_charge(worlds, suspect, cost, (struct anomaly){DUPLICATE_COMMIT, op},
                         "%s was committed twice, as %s and %s", LABEL(op),
                         world_name(worlds, earlier), world_name(worlds, blank));
        else if (op->outcome == OUTCOME_FAIL)
            world_charge(worlds, suspect, cost, (struct anomaly){FAILED_WRITE_APPLIED, op},
                         "%s fits only %s, which was reported as failed", world_name(worlds, blank),
                         LABEL(op));
        add_commits_of(worlds, suspect, op, true, next);
    }
}

/* A commit that names its author and changes no file may be a step on the way to the real one. */
void succession_commit(struct worlds *worlds, const struct world *world, int position,
                       bool suspects, GPtrArray *next)
{
    const struct version *version = inquiry_version(worlds->inquiry, position);
    const struct operation *op = version->op;
    struct world *blank = world_new(worlds, world, position);
    bool is_due =
        op && record_statement(worlds->record, op)->was_sent && !find_commit_of(world, op);
    if (!op && property_is_claimed(worlds->record, PROPERTY_FRESHNESS))
        settle_before(worlds, blank, time_of(worlds, position).after_us);
    if (is_due)
        add_commits_of(worlds, blank, op, false, next);
    if (!is_due || (version->commit->empty && inquiry_commit_of(worlds->inquiry, op) > position))
        g_ptr_array_add(next, blank);
    if (!op)
        add_guesses(worlds, blank, suspects, next);
}

void succession_fill_gap(struct worlds *worlds, int position, GPtrArray *list)
{
    for (guint i = 0; i < list->len && list->len <= SUCCESSION_WORLD_LIMIT; i++) {
        const struct world *world = list->pdata[i];
        struct world *blank = world_new(worlds, world, position - 1);
        g_autoptr(GPtrArray) next = g_ptr_array_new();
        blank->is_in_gap = true;
        ARRAY_EACH (struct operation, op, worlds->record->operations) {
            if (can_be_author(worlds, op, position) && op->outcome != OUTCOME_FAIL &&
                !world_has_settled(world, op))
                add_commits_of(worlds, blank, op, true, next);
        }
        POINTERS_EACH (struct world, longer, next) {
            if (longer->cost == world->cost)
                g_ptr_array_add(list, longer);
        }
    }
}
