#include "dev/testing/toy_statement.h"

static bool is_same(struct toy_tuple a, struct toy_tuple b)
{
    return a.key == b.key && a.id == b.id && a.v == b.v;
}

void toy_tuples_add(struct toy_tuples *tuples, struct toy_tuple row)
{
    g_assert(tuples->count < TOY_TUPLES);
    tuples->rows[tuples->count++] = row;
}

bool toy_tuples_remove(struct toy_tuples *tuples, struct toy_tuple row)
{
    for (int i = 0; i < tuples->count; i++) {
        if (is_same(tuples->rows[i], row)) {
            tuples->rows[i] = tuples->rows[--tuples->count];
            return true;
        }
    }
    return false;
}

int toy_tuples_copies(const struct toy_tuples *tuples, struct toy_tuple row)
{
    int copies = 0;
    for (int i = 0; i < tuples->count; i++)
        copies += is_same(tuples->rows[i], row);
    return copies;
}

bool toy_tuples_equal(const struct toy_tuples *a, const struct toy_tuples *b)
{
    for (int i = 0; i < a->count && a->count == b->count; i++) {
        if (toy_tuples_copies(a, a->rows[i]) != toy_tuples_copies(b, a->rows[i]))
            return false;
    }
    return a->count == b->count;
}

static bool fits(const struct toy_statement *statement, struct toy_tuple row)
{
    switch (statement->test) {
    case TOY_KEY_IS:
        return row.key == statement->operand;
    case TOY_V_IS:
        return row.v == statement->operand;
    case TOY_V_IS_NOT:
        return row.v != TOY_NULL && row.v != statement->operand;
    case TOY_V_NOT_BELOW:
        return row.v != TOY_NULL && row.v >= statement->operand;
    default:
        return row.v == TOY_NULL;
    }
}

struct toy_tuples toy_statement_matches(const struct toy_statement *statement,
                                        const struct toy_tuples *table)
{
    struct toy_tuples found = {0};
    for (int i = 0; i < table->count; i++) {
        if (statement->kind == OP_MERGE ? table->rows[i].key == statement->row.key
                                        : fits(statement, table->rows[i]))
            toy_tuples_add(&found, table->rows[i]);
    }
    return found;
}

static struct toy_tuple updated(const struct toy_statement *statement, struct toy_tuple row)
{
    row.id = statement->stamps ? statement->row.id : row.id;
    row.v = statement->adds ? row.v + (row.v != TOY_NULL) : statement->row.v;
    return row;
}

struct toy_effect toy_statement_effect(const struct toy_statement *statement,
                                       const struct toy_tuples *table)
{
    enum op_kind kind = statement->kind;
    struct toy_effect effect = {0};
    if (kind != OP_APPEND && kind != OP_COMPACT)
        effect.removed = kind == OP_REPLACE ? *table : toy_statement_matches(statement, table);
    for (int i = 0; i < effect.removed.count; i++) {
        struct toy_tuple row = effect.removed.rows[i];
        if (kind == OP_UPDATE || kind == OP_RECOMPUTE)
            toy_tuples_add(&effect.added, updated(statement, row));
        if (kind == OP_MERGE && !(statement->has_clauses && fits(statement, row)))
            toy_tuples_add(&effect.added, statement->row);
    }
    if (kind == OP_APPEND || kind == OP_OVERWRITE || kind == OP_REPLACE ||
        (kind == OP_MERGE && effect.removed.count == 0))
        toy_tuples_add(&effect.added, statement->row);
    return effect;
}

struct toy_tuples toy_effect_apply(const struct toy_effect *effect, struct toy_tuples table)
{
    for (int i = 0; i < effect->removed.count; i++)
        toy_tuples_remove(&table, effect->removed.rows[i]);
    for (int i = 0; i < effect->added.count; i++)
        toy_tuples_add(&table, effect->added.rows[i]);
    return table;
}

bool toy_effect_equal(const struct toy_effect *a, const struct toy_effect *b)
{
    return toy_tuples_equal(&a->removed, &b->removed) && toy_tuples_equal(&a->added, &b->added);
}
