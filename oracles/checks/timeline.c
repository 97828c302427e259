/* One pass in commit order, which leaves a digest for each version. A right read then costs one
 * comparison.
 *
 * Where the audit's read of a version differs from the model, the difference is reported and the
 * model then follows the table, so that one cause is not reported again at every later version. */
#include "base/each.h"
#include "oracles/checks/checks.h"
#include "oracles/expected/attribution.h"
#include "oracles/expected/effect.h"
#include "oracles/expected/gaps.h"
#include "oracles/expected/knowledge.h"
#include "oracles/expected/windows.h"
#include "oracles/explain/explain.h"

#include <inttypes.h>

void timeline_list_versions(struct inquiry *inquiry)
{
    const struct record *record = inquiry->record;
    ARRAY_EACH (struct commit, commit, record->commits) {
        struct version version = {commit, record_operation(record, commit->op), .base = -1};
        version.follows_gap = commit->parent && record_position(record, commit->parent) < 0;
        g_array_append_val(inquiry->versions, version);
        if (!commit->empty)
            attribution_note(inquiry, version.op, (int)inquiry->versions->len - 1);
    }
    POINTERS_EACH (struct read, read, record->reads) {
        int position = record_position(record, read->version);
        if (position < 0 || read->scope == READ_KEYS || read->op->phase == PHASE_PROBE)
            continue;
        struct version *version = inquiry_version(inquiry, position);
        version->audited |= phase_follows_healing(read->op->phase);
        if (phase_follows_healing(read->op->phase) || !version->sampled)
            version->sampled = read;
    }
}

static void report_clash(struct inquiry *inquiry, const struct version *version,
                         const struct life *clash)
{
    const struct operation *rival = model_killer(inquiry->model, clash);
    const struct trace *row = model_row(inquiry->model, clash);
    bool lost = effect_is_update(version->op) || effect_is_update(rival);
    anomalies_add(inquiry->anomalies,
                  (struct anomaly){lost ? LOST_UPDATE : DUPLICATE_ROW, version->op, rival,
                                   version->sampled, row},
                  "%s and %s both replaced row %" PRId64 " of key %" PRId64
                  ", and both were committed; the second, as version %s, should have been refused",
                  LABEL(rival), LABEL(version->op), row->write_id, row->key,
                  version->commit->version);
}

static bool target_is_known(const struct inquiry *inquiry, const struct operation *op, int position)
{
    int target = record_position(inquiry->record, record_target(inquiry->record, op));
    return target >= 0 && target < position && inquiry_version(inquiry, target)->known;
}

static void apply_operation(struct inquiry *inquiry, int position)
{
    struct version *version = inquiry_version(inquiry, position);
    g_autoptr(GPtrArray) candidates = attribution_effects(inquiry, version->op, position);
    const struct effect *effect =
        version->sampled ? effect_matching(candidates, version->sampled->digest) : NULL;
    if (!effect) {
        effect = candidates->pdata[0];
        bool may_have_met_unknown =
            !op_appends(version->op->kind) &&
            knowledge_oldest_base(inquiry, version->op) < inquiry->last_blind;
        if (may_have_met_unknown || (!version->audited && effect_is_ambiguous(candidates)))
            version->known = false;
    }
    if (effect->clash && version->known && !version->guessed)
        report_clash(inquiry, version, effect->clash);
    if (effect->base < position - 1)
        version->base = effect->base;
    if (version->op->kind == OP_ROLLBACK && !target_is_known(inquiry, version->op, position))
        version->known = false;
    effect_apply(effect, inquiry->model, version->op, position);
}

bool timeline_follows_on(struct inquiry *inquiry, int position)
{
    const struct version *version = inquiry_version(inquiry, position);
    int parent = record_position(inquiry->record, version->commit->parent);
    if (parent >= 0 && parent != position - 1)
        anomalies_add(
            inquiry->anomalies, (struct anomaly){FORKED_HISTORY, version->op},
            "version %s was built on version %s, which is not the one before it in the log",
            version->commit->version, version->commit->parent);
    return parent >= 0 || !version->commit->parent;
}

static void replay_commit(struct inquiry *inquiry, int position)
{
    struct version *version = inquiry_version(inquiry, position);
    const char *restored = version->commit->restores;
    bool untagged = !version->op && (!version->commit->empty || restored) && position > 0;
    bool is_attributable = restored || (version->sampled && version->known);
    /* A commit that only rewrites files needs no author: it must change no row, read or not. */
    if (!timeline_follows_on(inquiry, position) ||
        (restored && record_position(inquiry->record, restored) < 0) ||
        (untagged && !is_attributable && !version->commit->rewrites)) {
        inquiry->has_gap = true;
        version->known = false;
    } else if (untagged && is_attributable) {
        attribution_by_rows(inquiry, position);
    }
    version->known &= !restored || version->op;
    if (restored && !version->op && !inquiry->has_gap)
        anomalies_add(inquiry->anomalies, (struct anomaly){FORKED_HISTORY},
                      "the head went back to version %s, and nobody had asked for that", restored);
    /* A second commit of one operation should change nothing. */
    if (version->op && op_changes_rows(version->op->kind) &&
        (version->guessed || inquiry_commit_of(inquiry, version->op) == position))
        apply_operation(inquiry, position);
}

/* Where the model had lost track, only what no write can explain is wrong. */
static void compare_with_audit(struct inquiry *inquiry, int position)
{
    struct version *version = inquiry_version(inquiry, position);
    if (!digest_equal(version->sampled->digest, inquiry->model->digest)) {
        g_autoptr(GArray) difference = difference_from_model(inquiry, version->sampled, position);
        g_autoptr(GArray) wrong = version->known ? g_array_ref(difference)
                                                 : gaps_unexplained(inquiry, difference, position);
        if (wrong->len > 0)
            explain_difference(inquiry, wrong, version->sampled, position);
        difference_adopt(inquiry->model, difference, position);
    }
    difference_note_right(inquiry, version->sampled, position);
    (version->known ? inquiry->evidence : inquiry->unverified)[PROPERTY_EXACTLY_ONCE]++;
    version->known = true;
    inquiry->last_audited = position;
}

void timeline_replay(struct inquiry *inquiry)
{
    timeline_list_versions(inquiry);
    knowledge_gather(inquiry);
    windows_narrow(inquiry);
    struct version before = {.known = true};
    for (int position = 0; position < (int)inquiry->versions->len; position++) {
        struct version *version = inquiry_version(inquiry, position);
        version->known = before.known;
        version->earliest_us = MAX(version->earliest_us, before.earliest_us);
        replay_commit(inquiry, position);
        if ((version->is_blind = !version->known))
            inquiry->last_blind = position;
        if (version->audited)
            compare_with_audit(inquiry, position);
        inquiry->unverified[PROPERTY_EXACTLY_ONCE] += !version->known;
        version->digest = inquiry->model->digest;
        if (version->op && !version->guessed)
            version->earliest_us = MAX(version->earliest_us, version->op->begin_us);
        before = *version;
    }
    const char *skipped = json_text(inquiry->record->facts, "audit_skipped");
    inquiry->unverified[PROPERTY_INTEGRITY] +=
        skipped ? (int)g_ascii_strtoll(skipped, NULL, 10) : 0;
}
