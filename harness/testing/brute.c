#include "testing/brute.h"

struct order {
    const struct toy *toy;
    int version_of[TOY_OPS]; /* 0 for none */
    int author_of[TOY_VERSIONS];
};

static int copies(const struct toy_table *table, struct toy_row row)
{
    int count = 0;
    for (const struct toy_row *own = table->rows; own < table->rows + table->count; own++)
        count += own->key == row.key && own->id == row.id && own->prev == row.prev &&
                 own->is_garbled == row.is_garbled;
    return count;
}

static bool are_equal(const struct toy_table *a, const struct toy_table *b)
{
    for (int i = 0; i < a->count; i++) {
        if (copies(a, a->rows[i]) != copies(b, a->rows[i]))
            return false;
    }
    return a->count == b->count;
}

static const struct toy_table *table_at(const struct order *order, int version)
{
    return &order->toy->versions[version].table;
}

/* A row of the base that is gone by now may be passed over only if no change is lost by that: a
 * delete beside a delete or a merge, in either order. */
static bool may_pass_over(const struct order *order, enum op_kind kind, struct toy_row row,
                          int base)
{
    while (copies(table_at(order, base), row) > 0)
        base++;
    enum op_kind rival = order->toy->ops[order->author_of[base]].kind;
    return kind != OP_UPDATE && rival != OP_UPDATE && (kind == OP_DELETE || rival == OP_DELETE);
}

/* Whether a keyed write that acts on `base` turns the version before into this one. A merge leaves
 * one row for its key, or one for each that it found. */
static bool gives(const struct order *order, int index, int base, int version)
{
    const struct toy_op *op = &order->toy->ops[index];
    const struct toy_table *found = table_at(order, base);
    const struct toy_table *before = table_at(order, version - 1);
    struct toy_table after = {0};
    int matched = 0;
    for (const struct toy_row *row = before->rows; row < before->rows + before->count; row++) {
        if (row->key != op->key || copies(found, *row) == 0)
            after.rows[after.count++] = *row;
    }
    for (const struct toy_row *row = found->rows; row < found->rows + found->count; row++) {
        if (row->key != op->key)
            continue;
        matched++;
        if (copies(before, *row) == 0 && !may_pass_over(order, op->kind, *row, base))
            return false;
        if (op->kind == OP_UPDATE)
            after.rows[after.count++] = (struct toy_row){op->key, 10 * index, row->id};
    }
    for (int added = 1; op->kind == OP_MERGE && added <= MAX(matched, 1); added++) {
        after.rows[after.count++] = (struct toy_row){op->key, 10 * index, TOY_NONE};
        if (added == 1 && are_equal(&after, table_at(order, version)))
            return true;
    }
    return are_equal(&after, table_at(order, version));
}

static bool may_be_author(const struct order *order, int index, int version)
{
    const struct toy_op *op = &order->toy->ops[index];
    if (op->kind == OP_READ || op->outcome == OUTCOME_FAIL || order->version_of[index] ||
        op->version >= version ||
        (order->toy->tags_commits && order->toy->versions[version].op != index))
        return false;
    struct toy_table after = *table_at(order, version - 1);
    for (int id = 10 * index; op->kind == OP_APPEND && id < 10 * index + 2; id++)
        after.rows[after.count++] = (struct toy_row){id + 100, id, TOY_NONE};
    if (op->kind == OP_APPEND || op->kind == OP_COMPACT)
        return are_equal(&after, table_at(order, version));
    for (int base = op->version; base < version; base++) {
        if (gives(order, index, base, version))
            return true;
    }
    return false;
}

/* Whether an operation could have found the table at that version: nothing newer had been shown
 * when it began, and every author up to there had begun when it ended. */
static bool could_meet(const struct order *order, const struct toy_op *op, int version)
{
    for (int i = 0; i < TOY_OPS; i++) {
        const struct toy_op *other = &order->toy->ops[i];
        bool tells = other->kind == OP_READ && order->toy->tells_versions;
        int shown = tells ? other->version : order->version_of[i];
        if (other->outcome == OUTCOME_OK && other->end < op->begin && shown > version)
            return false;
        if (order->version_of[i] && order->version_of[i] <= version && other->begin > op->end)
            return false;
    }
    return true;
}

static bool has_key(const struct toy_table *table, int key)
{
    for (int i = 0; i < table->count; i++) {
        if (table->rows[i].key == key)
            return true;
    }
    return false;
}

static bool is_explained(const struct order *order, int index)
{
    const struct toy_op *op = &order->toy->ops[index];
    if (op->kind != OP_READ && !could_meet(order, op, op->version))
        return false;
    if (op->outcome != OUTCOME_OK || order->version_of[index] || op->kind == OP_COMPACT)
        return true;
    for (int version = 0; version < order->toy->version_count; version++) {
        bool fits = op->kind == OP_READ
                        ? are_equal(&op->saw, table_at(order, version)) &&
                              (!order->toy->tells_versions || version == op->version)
                        : (op->kind == OP_UPDATE || op->kind == OP_DELETE) &&
                              version >= op->version && !has_key(table_at(order, version), op->key);
        if (fits && could_meet(order, op, version))
            return true;
    }
    return false;
}

static bool extend(struct order *order, int version)
{
    const struct toy *toy = order->toy;
    if (version == toy->version_count) {
        bool ok = true;
        for (int index = 0; index < TOY_OPS; index++)
            ok = ok && is_explained(order, index);
        return ok;
    }
    if (toy->versions[version].parent != version - 1 || toy->versions[version].is_damaged)
        return false;
    for (int index = 0; index < TOY_OPS; index++) {
        if (!may_be_author(order, index, version))
            continue;
        order->version_of[index] = version;
        order->author_of[version] = index;
        if (extend(order, version + 1))
            return true;
        order->version_of[index] = 0;
    }
    /* An untagged commit that changes nothing needs no author. */
    return !toy->tags_commits &&
           are_equal(table_at(order, version - 1), table_at(order, version)) &&
           extend(order, version + 1);
}

bool brute_explains(const struct toy *toy)
{
    return extend(&(struct order){toy}, 1);
}

bool brute_is_ambiguous(const struct toy *toy)
{
    struct order order = {toy};
    for (int version = 1; version < toy->version_count; version++) {
        for (int index = 0; index < TOY_OPS; index++) {
            if (index != toy->versions[version].op && toy->ops[index].kind != OP_COMPACT &&
                may_be_author(&order, index, version))
                return true;
        }
        order.author_of[version] = toy->versions[version].op;
        order.version_of[toy->versions[version].op] = version;
    }
    return false;
}
