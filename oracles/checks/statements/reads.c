/* Every read is what its query gives on one version: the one that it names, or else one that was
 * the head while it ran. */
#include "base/each.h"
#include "history/ages.h"
#include "oracles/checks/statements/checks.h"
#include "oracles/explain/statements/wrong_answer.h"

static struct span span_of(const struct world *oldest, const struct world *newest, enum fit fit)
{
    return (struct span){oldest->position, newest->position, fit};
}

static struct span check_at(struct worlds *worlds, struct world *last, const struct read *read,
                            const struct world *shown)
{
    g_auto(answer_difference_t) difference = {0};
    enum fit fit = queries_fit(worlds, read, shown, last, &difference);
    if (fit == FIT_NO)
        wrong_answer_of_read(worlds, last, shown, read, &difference);
    return span_of(shown, shown, fit);
}

/* `floors` has, by the index of each earlier read, the least depth that it can have shown. */
static int floor_for(const struct worlds *worlds, const struct world *last, const struct read *read,
                     const int *floors)
{
    int floor = world_oldest_for(worlds, last, read->op)->depth;
    for (int i = 0; i < read->id - 1 && property_is_claimed(worlds->record, PROPERTY_FRESHNESS);
         i++) {
        if (((const struct read *)worlds->record->reads->pdata[i])->end_us < read->op->begin_us)
            floor = MAX(floor, floors[i]);
    }
    return floor;
}

/* A write that reads first cannot have seen its own commit. */
static const struct world *newest_for(const struct world *last, const struct read *read)
{
    const struct world *newest = world_newest_at(last, read->end_us);
    for (const struct world *world = newest; world; world = world->parent)
        newest = world->author == read->op ? world->parent : newest;
    return newest;
}

static struct span locate(struct worlds *worlds, struct world *last, const struct read *read,
                          int *floors)
{
    int floor = floor_for(worlds, last, read, floors);
    const struct world *head = newest_for(last, read);
    const struct world *newest = NULL;
    const struct world *oldest = NULL;
    enum fit best = FIT_NO;
    g_assert(head);
    for (const struct world *world = head; world && (world->depth >= floor || !newest);
         world = world->parent) {
        enum fit fit = queries_fit(worlds, read, world, last, NULL);
        newest = newest || fit == FIT_NO ? newest : world;
        oldest = fit == FIT_NO ? oldest : world;
        best = MAX(best, fit);
    }
    if (!newest || !oldest)
        return check_at(worlds, last, read, head);
    /* Part of the rows may look like an older version by chance. */
    if (newest->depth < floor && !queries_is_scan(worlds, read))
        return check_at(worlds, last, read, head);
    if (newest->depth < floor)
        world_charge(
            worlds, last, COST_OF_CAUSE, (struct anomaly){STALE_READ, read->op, .read = read},
            "%s saw %s, although a later one had been acknowledged or seen before it began",
            LABEL(read->op), world_name(worlds, newest));
    floors[read->id - 1] = oldest->depth;
    return newest->is_in_gap ? (struct span){-1, -1, best} : span_of(oldest, newest, best);
}

void statements_check_reads(struct worlds *worlds, struct world *last, struct span *sights)
{
    g_autofree int *floors = g_new0(int, worlds->record->reads->len);
    POINTERS_EACH (struct read, read, worlds->record->reads) {
        const struct world *shown = world_at(last, record_position(worlds->record, read->version));
        sights[read_at] = (struct span){-1, -1, FIT_UNKNOWN};
        if (shown)
            sights[read_at] = check_at(worlds, last, read, shown);
        else if (read->version && !worlds->inquiry->has_gap)
            world_charge(worlds, last, COST_OF_CAUSE,
                         (struct anomaly){FORKED_HISTORY, read->op, .read = read},
                         "%s saw version %s, which is not in the table's log", LABEL(read->op),
                         read->version);
        else if (read->scope != READ_VERSION)
            sights[read_at] = locate(worlds, last, read, floors);
    }
}

static bool was_audited(const struct worlds *worlds, const char *name)
{
    POINTERS_EACH (struct read, read, worlds->record->reads) {
        if (read->op->phase == PHASE_AUDIT &&
            json_is(worlds_statement(worlds, read->op), "ref", name))
            return true;
    }
    return false;
}

void statements_check_refs(struct worlds *worlds, struct world *last)
{
    const struct record *record = worlds->record;
    if (!json_is(record->facts, "ending", "complete"))
        return;
    ARRAY_EACH (struct operation, op, record->operations) {
        const char *name =
            op->phase == PHASE_AUDIT ? json_text(worlds_statement(worlds, op), "ref") : NULL;
        if (name && state_ref(&last->state, name) && !was_audited(worlds, name) &&
            !record_refusal(record, op) && !ages_ref_may_be_gone(record, name))
            world_charge(worlds, last, COST_OF_CAUSE,
                         (struct anomaly){DANGLING_FILE, op, .subject = "ref"},
                         "the ref %s must be retained, and cannot be read: %.300s", name,
                         record_error(record, op));
    }
}
