/* No history says which rows a commit has. So what a commit did is the difference between the scans
 * before and after it, and where versions between those were not scanned, it is one of several. */
#include "oracles/explain/stream/trail.h"

#include "base/each.h"
#include "base/names.h"
#include "history/sql.h"
#include "oracles/expected/stream/contents.h"
#include "oracles/expected/stream/runs.h"
#include "oracles/expected/stream/stream.h"

#include <inttypes.h>

enum { STEP_LIMIT = 4 };

struct trail {
    struct teller *teller;
    const struct sent_batch *batch;
    int64_t write_id;
    int64_t at_us; /* of the last line */
    int steps;
};

/* The commits from `first` to `last`, and the scan after them. */
struct step {
    int first, last;
    const struct query *scan;
};

/* By the source's order where it holds both, and else by the order in which they were sent. */
static bool comes_after(const struct sent_batch *batch, const struct sent_batch *other)
{
    if (batch->offset >= 0 && other->offset >= 0)
        return batch->offset > other->offset;
    return batch->op->begin_us > other->op->begin_us;
}

static bool has_later_record(const struct trail *trail, const struct query *scan)
{
    ARRAY_EACH (struct run, run, scan->runs) {
        const struct sent_batch *batch =
            stream_record_batch(trail->teller->inquiry->stream_history, run->first);
        if (batch == trail->batch
                ? run->first > trail->write_id
                : batch->partition == trail->batch->partition && comes_after(batch, trail->batch))
            return true;
    }
    return false;
}

/* A commit's own time is by the stack's clock, so it is kept between the last line and the scan. */
static int64_t find_time(const struct trail *trail, struct step step)
{
    const struct record *record = trail->teller->inquiry->record;
    int64_t at_us = step.scan->op ? step.scan->op->begin_us : 0;
    sqlite3_stmt *row =
        record->has_upkeep
            ? sql_query(record->sql, "SELECT at_us FROM commit_notes WHERE position = ?", "i",
                        (int64_t)step.last)
            : NULL;
    if (row && sql_next(record->sql, row))
        at_us = MIN(at_us, record_time(row, 0));
    return MAX(at_us, trail->at_us);
}

/* The caller frees it. */
static char *name_commits(const struct inquiry *inquiry, struct step step)
{
    g_autofree char *first = stream_name_commit(inquiry, step.first);
    g_autofree char *last = stream_name_commit(inquiry, step.last);
    bool has_gap = false;
    for (int position = step.first; position <= step.last; position++)
        has_gap |= stream_has_gap_before(inquiry, position);
    const char *unlisted = has_gap ? ", or an earlier one that the log lacks," : "";
    if (step.first == step.last)
        return g_strdup_printf("version %s%s", last, unlisted);
    return g_strdup_printf("one of the %d versions from %s to %s%s", step.last - step.first + 1,
                           first, last, unlisted);
}

static void tell_step(struct trail *trail, struct step step, const char *verb, const char *rest)
{
    const struct inquiry *inquiry = trail->teller->inquiry;
    g_autofree char *commits = name_commits(inquiry, step);
    g_autofree char *subject = stream_record_describe(inquiry->stream_history, trail->write_id);
    trail->at_us = find_time(trail, step);
    trail->steps++;
    story_tell(trail->teller, trail->at_us, "table", "%s %s %s%s", commits, verb, subject, rest);
    for (int position = step.first; position <= step.last; position++)
        names_add(trail->teller->witness->versions,
                  inquiry_version(inquiry, position)->commit->version);
}

static void tell_change(struct trail *trail, struct step step, int64_t before, int64_t after)
{
    g_autofree char *copies =
        g_strdup_printf("%s; the table then has it %" PRId64 " time%s",
                        after > before && before > 0 ? " again" : "", after, after == 1 ? "" : "s");
    tell_step(trail, step, after > before ? "brings" : "removes", before + after > 1 ? copies : "");
}

static void tell_passing(struct trail *trail, struct step step)
{
    const struct stream_record *stream = trail->teller->inquiry->stream_history;
    if (stream->upserts && stream_record_change(stream, trail->write_id).deletes)
        tell_step(trail, step, "goes past", ", which is a delete");
    else
        tell_step(trail, step, "skips", ": it has later records of that partition");
}

void trail_tell(struct teller *teller, int64_t write_id, bool is_missed)
{
    const struct inquiry *inquiry = teller->inquiry;
    const struct sent_batch *batch = stream_record_batch(inquiry->stream_history, write_id);
    const struct operation *op = batch->op;
    is_missed &= !inquiry->stream_history->rows;
    struct trail trail = {teller, batch, write_id,
                          op->end_us == NEVER_US ? op->begin_us : op->end_us};
    int64_t before = 0;
    int first = 0;
    for (int last = 0; last < (int)inquiry->versions->len && trail.steps < STEP_LIMIT; last++) {
        const struct scan *scan = contents_at(inquiry->contents, last);
        if (!scan)
            continue;
        struct step step = {first, last, scan->query};
        int64_t copies = runs_copies(scan->query->runs, write_id);
        if (copies != before)
            tell_change(&trail, step, before, copies);
        else if (is_missed && trail.steps == 0 && has_later_record(&trail, scan->query))
            tell_passing(&trail, step);
        before = copies;
        first = last + 1;
    }
}
