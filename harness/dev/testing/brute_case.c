#include "dev/testing/brute_case.h"

#include <limits.h>

enum { NONE = -1 };

struct order {
    const struct toy_case *toy;
    enum brute_rules rules;
    int version_of[TOY_CASE_OPS]; /* 0 for none */
    int base_of[TOY_CASE_OPS];
    int author_of[TOY_CASE_VERSIONS];
    int shown[TOY_CASE_OPS]; /* the version that each had shown when it ended */
};

static const struct toy_tuples *table_at(const struct order *order, int version)
{
    return &order->toy->commits[version].table;
}

static struct toy_effect effect_at(const struct order *order, int index, int base)
{
    return toy_statement_effect(&order->toy->calls[index].statement, table_at(order, base));
}

static bool replaces_rows(const struct toy_statement *statement)
{
    return statement->kind == OP_UPDATE || statement->kind == OP_RECOMPUTE;
}

/* Whether a row that the write removes was taken by a rival after `base`, and that loses a change.
 */
static bool clashes(const struct order *order, int index, int base, int version)
{
    const struct toy_statement *own = &order->toy->calls[index].statement;
    struct toy_tuples removed = effect_at(order, index, base).removed;
    for (const struct toy_tuple *row = removed.rows; row < removed.rows + removed.count; row++) {
        int copies = toy_tuples_copies(&removed, *row);
        if (order->rules == BRUTE_LENIENT) {
            if (replaces_rows(own) &&
                toy_tuples_copies(table_at(order, version - 1), *row) < copies)
                return true;
            continue;
        }
        for (int later = base; later < version; later++) {
            if (toy_tuples_copies(table_at(order, later), *row) < copies)
                return true;
        }
    }
    return false;
}

/* A recompute brings the rows that it has read, whatever it removes. */
static bool gives(const struct order *order, int index, int base, int version)
{
    const struct toy_call *call = &order->toy->calls[index];
    struct toy_effect effect = effect_at(order, index, base);
    struct toy_tuples after = toy_effect_apply(&effect, *table_at(order, version - 1));
    if (call->statement.kind == OP_RECOMPUTE && !toy_tuples_equal(&effect.removed, &call->saw))
        return false;
    return toy_tuples_equal(&after, table_at(order, version)) &&
           !clashes(order, index, base, version);
}

/* The highest transaction that had committed by that version. */
static int transaction_at(const struct order *order, int version)
{
    int highest = 0;
    for (int i = 0; i < TOY_CASE_OPS; i++) {
        if (order->version_of[i] && order->version_of[i] <= version)
            highest = MAX(highest, order->toy->calls[i].statement.transaction);
    }
    return highest;
}

static bool repeats_a_transaction(const struct order *order, int transaction, int version)
{
    if (order->rules == BRUTE_STRICT)
        return transaction <= transaction_at(order, version);
    for (int i = 0; i < TOY_CASE_OPS; i++) {
        if (order->version_of[i] && order->toy->calls[i].statement.transaction == transaction)
            return true;
    }
    return false;
}

static bool may_be_author(const struct order *order, int index, int version)
{
    const struct toy_case *toy = order->toy;
    const struct toy_call *call = &toy->calls[index];
    int transaction = call->statement.transaction;
    bool has_reported = toy->tells_versions && call->outcome == OUTCOME_OK && call->committed;
    return call->statement.kind != OP_READ && call->outcome != OUTCOME_FAIL &&
           !order->version_of[index] &&
           (!toy->tags_commits || toy->commits[version].author == index) &&
           (!has_reported || version <= call->committed) &&
           !(transaction && repeats_a_transaction(order, transaction, version));
}

/* Whether a call could have found the table at that version: nothing newer had been shown when it
 * began, and every author up to there had begun by `end`. */
static bool could_meet(const struct order *order, const struct toy_call *call, int end, int version)
{
    for (int i = 0; i < TOY_CASE_OPS; i++) {
        const struct toy_call *other = &order->toy->calls[i];
        if (other->end < call->begin && order->shown[i] > version)
            return false;
        if (order->version_of[i] && order->version_of[i] <= version && other->begin > end)
            return false;
    }
    return true;
}

static bool gives_its_read(const struct order *order, int index, int version)
{
    const struct toy_call *call = &order->toy->calls[index];
    struct toy_tuples found = toy_statement_matches(&call->statement, table_at(order, version));
    if (call->statement.kind == OP_READ && call->statement.counts)
        return found.count == call->saw.count;
    return (call->statement.kind != OP_READ && call->statement.kind != OP_RECOMPUTE) ||
           toy_tuples_equal(&found, &call->saw);
}

static bool needs_no_commit(const struct order *order, int index, int version)
{
    int transaction = order->toy->calls[index].statement.transaction;
    struct toy_effect effect = effect_at(order, index, version);
    if (transaction)
        return transaction <= transaction_at(order, version);
    return gives_its_read(order, index, version) &&
           toy_tuples_equal(&effect.removed, &effect.added);
}

/* The oldest version from `first` to `last` that it can have met and that `fits`, or NONE. */
static int find_version(const struct order *order, int index, int first, int last,
                        bool (*fits)(const struct order *, int, int))
{
    const struct toy_call *call = &order->toy->calls[index];
    for (int version = first; version <= last; version++) {
        if (fits(order, index, version) && could_meet(order, call, call->end, version))
            return version;
    }
    return NONE;
}

/* Notes the oldest version that it can have shown, which leaves the most to those after it. A write
 * in doubt may act long after it has ended. */
static bool is_explained(struct order *order, int index)
{
    const struct toy_call *call = &order->toy->calls[index];
    bool is_told = order->toy->tells_versions;
    bool is_ok = call->outcome == OUTCOME_OK;
    bool has_reported = is_told && is_ok && call->committed;
    int head = order->toy->commit_count - 1;
    int version = order->version_of[index];
    int end = is_ok ? call->end : INT_MAX;
    int shown = find_version(order, index, is_told ? call->version : 0,
                             is_told ? call->version : head, gives_its_read);
    if (shown == NONE || (has_reported && !could_meet(order, call, end, call->committed)))
        return false;
    if (version && !(could_meet(order, call, end, order->base_of[index]) &&
                     could_meet(order, call, end, version)))
        return false;
    int acted = is_ok && !version && call->statement.kind != OP_READ
                    ? find_version(order, index, shown, has_reported ? call->committed : head,
                                   needs_no_commit)
                    : MAX(shown, is_ok ? version : 0);
    shown = version || order->rules == BRUTE_STRICT ? acted : shown;
    order->shown[index] = has_reported ? call->committed : shown;
    return acted != NONE;
}

/* A row that is written back as it was counts for nothing. */
static struct toy_effect net_of(struct toy_effect effect)
{
    struct toy_effect net = effect;
    for (int i = 0; i < effect.added.count; i++) {
        if (toy_tuples_copies(&net.removed, effect.added.rows[i]) == 0)
            continue;
        toy_tuples_remove(&net.removed, effect.added.rows[i]);
        toy_tuples_remove(&net.added, effect.added.rows[i]);
    }
    return net;
}

/* Whether the commits that are not `done` can follow `table` in some order, each with its effect.
 */
static bool has_serial_order(const struct order *order, unsigned done, struct toy_tuples table)
{
    bool is_complete = true;
    for (int version = 1; version < order->toy->commit_count; version++) {
        int index = order->author_of[version];
        if (index == NONE || done >> version & 1)
            continue;
        is_complete = false;
        struct toy_effect made = effect_at(order, index, order->base_of[index]);
        made = order->rules == BRUTE_LENIENT ? net_of(made) : made;
        struct toy_effect serial =
            toy_statement_effect(&order->toy->calls[index].statement, &table);
        struct toy_tuples after = toy_effect_apply(&serial, table);
        struct toy_tuples instead = toy_effect_apply(&made, table);
        if (toy_tuples_equal(&after, &instead) &&
            has_serial_order(order, done | 1U << version, after))
            return true;
        if (order->rules == BRUTE_STRICT)
            return false;
    }
    return is_complete;
}

/* In the order of their ends. There are two moments for each call. */
static bool all_are_explained(struct order *order)
{
    for (int moment = 1; moment <= 2 * TOY_CASE_OPS; moment++) {
        for (int index = 0; index < TOY_CASE_OPS; index++) {
            if (order->toy->calls[index].end == moment && !is_explained(order, index))
                return false;
        }
    }
    return !order->toy->is_serializable || has_serial_order(order, 0, *table_at(order, 0));
}

static bool extend(struct order *order, int version)
{
    const struct toy_case *toy = order->toy;
    if (version == toy->commit_count)
        return all_are_explained(order);
    for (int index = 0; index < TOY_CASE_OPS; index++) {
        if (!may_be_author(order, index, version))
            continue;
        order->version_of[index] = version;
        order->author_of[version] = index;
        for (int base = version - 1; base >= (toy->tells_versions ? toy->calls[index].version : 0);
             base--) {
            order->base_of[index] = base;
            if (gives(order, index, base, version) && extend(order, version + 1))
                return true;
        }
        order->version_of[index] = 0;
    }
    /* An untagged commit that changes nothing needs no author. */
    order->author_of[version] = NONE;
    return !toy->tags_commits &&
           toy_tuples_equal(table_at(order, version - 1), table_at(order, version)) &&
           extend(order, version + 1);
}

bool brute_case_explains(const struct toy_case *toy, enum brute_rules rules)
{
    return extend(&(struct order){toy, rules}, 1);
}
