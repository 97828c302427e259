/* One pass in commit order. Each commit multiplies the worlds, and what the log and the scans say
 * of its version thins them out. Where a world is wrong about the table, it is charged and then
 * follows the table, so that one cause is not reported again at every later version. */
#include "base/each.h"
#include "base/names.h"
#include "oracles/checks/checks.h"
#include "oracles/checks/statements/checks.h"
#include "oracles/expected/knowledge.h"
#include "oracles/expected/statements/succession.h"
#include "oracles/explain/statements/wrong_answer.h"

#include <string.h>

static void adopt_columns(struct worlds *worlds, struct world *world, const GPtrArray *names)
{
    cJSON *columns = evaluator_keep(&worlds->evaluator, cJSON_CreateObject());
    POINTERS_EACH (char, name, names) {
        const char *id = json_text(world->state.columns, name);
        for (const struct world *each = world->parent; each && !id; each = each->parent)
            id = json_text(each->state.columns, name);
        json_set_text(columns, name, id ? id : name);
    }
    world->state.columns = columns;
}

/* Rows that are right stay the same rows. */
static void adopt_rows(struct worlds *worlds, struct world *world, const GPtrArray *lines,
                       const cJSON *columns)
{
    struct table_state naming = world->state;
    GPtrArray *rows = evaluator_new_list(&worlds->evaluator);
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    g_ptr_array_extend(rest, (GPtrArray *)lines, NULL, NULL);
    naming.columns = columns;
    POINTERS_EACH (const struct stored_row, row, world->state.rows) {
        g_autofree char *line = state_line(row, columns);
        guint index = 0;
        if (g_ptr_array_find_with_equal_func(rest, line, g_str_equal, &index) &&
            g_ptr_array_remove_index(rest, index))
            g_ptr_array_add(rows, (void *)row);
    }
    POINTERS_EACH (char, line, rest) {
        g_autoptr(cJSON) named = cJSON_Parse(line);
        g_ptr_array_add(rows, (void *)state_store_row(&worlds->evaluator, &naming, named, NULL));
    }
    world->state.rows = rows;
}

static void observe_existence(struct worlds *worlds, struct world *world,
                              const struct commit *commit)
{
    if (commit->is_absent != world->state.exists)
        return;
    world_charge(worlds, world, COST_OF_DIFFERENCE,
                 (struct anomaly){commit->is_absent ? LOST_WRITE : FORKED_HISTORY, world->author},
                 commit->is_absent ? "the table is gone after %s, and nobody had dropped it"
                                   : "a table comes after %s, where there should be none",
                 world_name(worlds, world->parent));
    world->state = commit->is_absent ? (struct table_state){0} : state_created(&worlds->evaluator);
}

static void observe_same_files(struct worlds *worlds, struct world *world,
                               const struct commit *commit)
{
    const struct world *shown =
        world_at(world->parent, record_position(worlds->record, commit->shows));
    if (!shown || !world->state.exists || !shown->state.exists)
        return;
    g_autoptr(GPtrArray) expected = state_lines(world->state.rows, world->state.columns);
    g_autoptr(GPtrArray) found = state_lines(shown->state.rows, world->state.columns);
    g_auto(answer_difference_t) difference = queries_compare(expected, NULL, found);
    difference.columns = world->state.columns;
    world->was_read = shown->was_read;
    if (difference.missing->len + difference.extra->len == 0)
        return;
    wrong_answer_of_table(worlds, world, NULL, &difference);
    world->state.rows = shown->state.rows;
}

/* If one scan of the version is right, the table is, and the others are wrong reads. */
static void observe_scans(struct worlds *worlds, struct world *world, const GPtrArray *scans)
{
    const struct read *first = NULL;
    bool is_right = false;
    POINTERS_EACH (const struct read, read, scans) {
        first = first ? first : read;
        is_right = is_right || queries_fit(worlds, read, world, world, NULL) == FIT_YES;
    }
    g_auto(answer_difference_t) difference = {0};
    if (first && !is_right && world->state.exists &&
        queries_fit(worlds, first, world, world, &difference) == FIT_NO) {
        const struct recorded_answer *answer = record_answer(worlds->record, first);
        wrong_answer_of_table(worlds, world, first, &difference);
        if (difference.has_other_columns)
            adopt_columns(worlds, world, answer->names);
        adopt_rows(worlds, world, answer->lines,
                   difference.has_other_columns ? world->state.columns : difference.columns);
    }
    world->was_read |= first != NULL;
}

static void observe(struct worlds *worlds, struct world *world, const GPtrArray *scans)
{
    const struct record *record = worlds->record;
    const struct commit *commit = inquiry_version(worlds->inquiry, world->position)->commit;
    observe_existence(worlds, world, commit);
    observe_same_files(worlds, world, commit);
    observe_scans(worlds, world, scans);
    ARRAY_EACH (struct operation, op, record->operations) {
        if (record_position(record, op->version) == world->position &&
            inquiry_commit_of(worlds->inquiry, op) < 0)
            succession_settle(worlds, world, op);
    }
}

static GPtrArray *list_scans(const struct worlds *worlds, int position)
{
    GPtrArray *scans = g_ptr_array_new();
    POINTERS_EACH (struct read, read, worlds->record->reads) {
        if (record_position(worlds->record, read->version) == position &&
            queries_is_scan(worlds, read))
            g_ptr_array_add(scans, read);
    }
    return scans;
}

static GPtrArray *follow(struct worlds *worlds, const GPtrArray *before, int position,
                         bool suspects)
{
    g_autoptr(GPtrArray) scans = list_scans(worlds, position);
    GPtrArray *next = g_ptr_array_new();
    for (guint index = 0; index < before->len && !worlds->is_undecided; index++) {
        guint first = next->len;
        succession_commit(worlds, before->pdata[index], position, suspects, next);
        for (guint i = first; i < next->len; i++)
            observe(worlds, next->pdata[i], scans);
        worlds_prune(next);
        worlds->is_undecided |= next->len > SUCCESSION_WORLD_LIMIT;
    }
    return next;
}

static int cost_of(const GPtrArray *list)
{
    return list->len ? ((const struct world *)list->pdata[0])->cost : INT_MAX;
}

/* Takes the worlds before that position. Suspects are looked for only once something is wrong. */
static GPtrArray *advance(struct worlds *worlds, GPtrArray *before, int position)
{
    g_autoptr(GPtrArray) owned = before;
    if (!timeline_follows_on(worlds->inquiry, position)) {
        worlds->inquiry->has_gap = true;
        succession_fill_gap(worlds, position, before);
    }
    worlds->is_undecided |= before->len > SUCCESSION_WORLD_LIMIT;
    g_autoptr(GPtrArray) next = follow(worlds, before, position, false);
    return cost_of(next) == cost_of(before) ? g_steal_pointer(&next)
                                            : follow(worlds, before, position, true);
}

static void report(struct inquiry *inquiry, const struct charge *charge)
{
    if (!charge)
        return;
    report(inquiry, charge->earlier);
    anomalies_add(inquiry->anomalies, charge->anomaly, "%s", charge->anomaly.explanation);
}

static void note_authors(struct inquiry *inquiry, const struct world *world)
{
    for (; world; world = world->parent) {
        struct version *version = world->position < 0 || world->is_in_gap
                                      ? NULL
                                      : inquiry_version(inquiry, world->position);
        if (!version)
            continue;
        version->known = true;
        version->guessed = !version->op && world->author;
        version->op = version->op ? version->op : world->author;
        (world->was_read ? inquiry->evidence : inquiry->unverified)[PROPERTY_EXACTLY_ONCE]++;
        inquiry->evidence[PROPERTY_SERIALIZABLE] += world->author != NULL;
    }
}

/* The first world that has no further charge ends the search. */
static const struct world *conclude(struct worlds *worlds, GPtrArray *last)
{
    const struct record *record = worlds->record;
    const struct world *best = NULL;
    POINTERS_EACH (struct world, world, last) {
        int cost = world->cost;
        g_autofree struct span *sights = g_new0(struct span, record->reads->len);
        ARRAY_EACH (struct operation, op, record->operations)
            succession_settle(worlds, world, op);
        statements_check_reads(worlds, world, sights);
        statements_check_refs(worlds, world);
        statements_check_order(worlds, world, sights);
        if (!best || world->cost < best->cost) {
            best = world;
            POINTERS_EACH (struct read, read, record->reads)
                worlds->inquiry->sights[read_at] = sights[read_at];
        }
        if (world->cost == cost || worlds->is_undecided)
            break;
    }
    return best;
}

static void count_reads(struct worlds *worlds)
{
    struct inquiry *inquiry = worlds->inquiry;
    POINTERS_EACH (struct read, read, worlds->record->reads) {
        int64_t *counts =
            inquiry->sights[read_at].best == FIT_UNKNOWN ? inquiry->unverified : inquiry->evidence;
        counts[queries_is_scan(worlds, read) ? PROPERTY_SNAPSHOT_ISOLATION : PROPERTY_AGREEMENT]++;
        counts[PROPERTY_FRESHNESS] += !read->version;
    }
}

/* Where the search had to stop, the charges that all worlds had before that still stand. */
static const struct world *replay(struct worlds *worlds)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    g_ptr_array_add(list, world_new(worlds, NULL, -1));
    const struct world *best = NULL;
    for (int position = 0; position < (int)worlds->inquiry->versions->len && !worlds->is_undecided;
         position++) {
        best = list->pdata[0];
        list = advance(worlds, list, position);
    }
    const struct world *whole = worlds->is_undecided ? NULL : conclude(worlds, list);
    return worlds->is_undecided ? best : whole;
}

/* Replays with those presumed too that come from `first` on, and keeps them if that explains more
 * than one cause would. A pass that has to stop changes nothing. */
static const struct world *presume(struct worlds *worlds, const struct world *best, guint first)
{
    struct inquiry *inquiry = worlds->inquiry;
    size_t size = worlds->record->reads->len * sizeof *inquiry->sights;
    g_autofree struct span *sights = g_memdup2(inquiry->sights, size);
    const struct world *other = replay(worlds);
    if (!worlds->is_undecided && other->cost + COST_OF_CAUSE < best->cost)
        return other;
    g_ptr_array_set_size(worlds->presumed, (int)first);
    if (sights)
        memcpy(inquiry->sights, sights, size);
    return best;
}

static bool is_worth_suspecting(const struct worlds *worlds, const struct world *best,
                                const struct operation *op)
{
    return !worlds->is_undecided && best->cost > COST_OF_CAUSE &&
           !g_ptr_array_find(worlds->presumed, op, NULL) && succession_can_suspect(worlds, op);
}

/* What a failed or repeated write did may first show some versions later, and by then its world has
 * been dropped as too dear. So each suspect gets a pass of its own, and pays only at the end. The
 * failed ones then get one together, since two may explain what neither does alone. */
static const struct world *replay_with_suspects(struct worlds *worlds, const struct world *best)
{
    ARRAY_EACH (struct operation, op, worlds->record->operations) {
        if (!is_worth_suspecting(worlds, best, op))
            continue;
        g_ptr_array_add(worlds->presumed, op);
        best = presume(worlds, best, worlds->presumed->len - 1);
    }
    guint first = worlds->presumed->len;
    ARRAY_EACH (struct operation, op, worlds->record->operations) {
        if (op->outcome == OUTCOME_FAIL && is_worth_suspecting(worlds, best, op))
            g_ptr_array_add(worlds->presumed, op);
    }
    if (worlds->presumed->len > first + 1)
        best = presume(worlds, best, first);
    worlds->is_undecided = false;
    return best;
}

void statements_check(struct inquiry *inquiry)
{
    struct worlds worlds;
    struct error failure;
    timeline_list_versions(inquiry);
    knowledge_gather(inquiry);
    worlds_open(&worlds, inquiry);
    POINTERS_EACH (struct read, read, inquiry->record->reads)
        inquiry->sights[read_at] = (struct span){-1, -1, FIT_UNKNOWN};
    const struct world *best = replay(&worlds);
    if (best && !worlds.is_undecided)
        best = replay_with_suspects(&worlds, best);
    if (best && reference_check(worlds.evaluator.reference, &failure)) {
        report(inquiry, best->charges);
        note_authors(inquiry, best);
        count_reads(&worlds);
    }
    inquiry->has_gap |= worlds.is_undecided;
    worlds_close(&worlds);
}
