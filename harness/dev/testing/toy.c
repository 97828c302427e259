#include "dev/testing/toy.h"

#include "dev/testing/toy_clients.h"

enum { KEYS = 2, FRESH_KEY = 100 };

struct play {
    struct toy *toy;
    struct random random;
    enum anomaly_kind plant;
    bool is_planted;
    int now;
};

static int roll(struct play *play, int sides)
{
    return (int)random_below(&play->random, sides);
}

static bool strikes(struct play *play, enum anomaly_kind kind)
{
    bool now = play->plant == kind && !play->is_planted && roll(play, 2) == 0;
    play->is_planted |= now;
    return now;
}

static struct toy_table *head_of(struct toy *toy)
{
    return &toy->versions[toy->version_count - 1].table;
}

static int find(const struct toy_table *table, struct toy_row row)
{
    for (int i = 0; i < table->count; i++) {
        if (table->rows[i].id == row.id && table->rows[i].prev == row.prev)
            return i;
    }
    return TOY_NONE;
}

static void add(struct toy_table *table, struct toy_row row)
{
    g_assert(table->count < TOY_ROWS);
    table->rows[table->count++] = row;
}

static void drop(struct toy_table *table, int index)
{
    table->rows[index] = table->rows[--table->count];
}

static struct toy_row appended_row(int op, int index)
{
    return (struct toy_row){FRESH_KEY + 10 * op + index, 10 * op + index, TOY_NONE};
}

static void commit(struct play *play, int op, const struct toy_table *table)
{
    struct toy *toy = play->toy;
    int version = toy->version_count++;
    bool forks = version > 1 && strikes(play, FORKED_HISTORY);
    toy->versions[version] =
        (struct toy_version){op, version - 1 - forks, strikes(play, DANGLING_FILE), *table};
    if (toy->ops[op].outcome == OUTCOME_OK && op_changes_rows(toy->ops[op].kind) &&
        strikes(play, FAILED_WRITE_APPLIED))
        toy->ops[op].outcome = OUTCOME_FAIL;
}

static void act_append(struct play *play, int op)
{
    struct toy *toy = play->toy;
    struct toy_table table = *head_of(toy);
    if (toy->ops[op].outcome == OUTCOME_OK && strikes(play, LOST_WRITE))
        return;
    const struct toy_table *old = &toy->versions[roll(play, toy->version_count)].table;
    if (old->count > 0 && find(&table, old->rows[0]) == TOY_NONE && strikes(play, RESURRECTED_ROW))
        add(&table, old->rows[0]);
    add(&table, appended_row(op, 0));
    add(&table, appended_row(op, 1));
    if (strikes(play, DUPLICATE_ROW))
        add(&table, appended_row(op, 0));
    commit(play, op, &table);
    if (toy->tags_commits && strikes(play, DUPLICATE_COMMIT))
        commit(play, op, &table);
}

static int count_rows(const struct toy_table *table, int key)
{
    int count = 0;
    for (int i = 0; i < table->count; i++)
        count += table->rows[i].key == key;
    return count;
}

/* A serializable table also refuses a write whose key has got a row since its handle. */
static bool misses_a_row(struct play *play, const struct toy_op *op, int matched)
{
    return play->toy->is_serializable && count_rows(head_of(play->toy), op->key) > matched &&
           !(op->kind == OP_MERGE && matched == 0 && strikes(play, WRITE_SKEW));
}

/* It acts on the rows that its handle has. The first to replace a row wins. */
static void act_keyed(struct play *play, int index)
{
    struct toy_op *op = &play->toy->ops[index];
    const struct toy_table *base = &play->toy->versions[op->version].table;
    struct toy_table table = *head_of(play->toy);
    int matched = 0;
    bool conflicts = false;
    for (const struct toy_row *row = base->rows; row < base->rows + base->count; row++) {
        if (row->key != op->key)
            continue;
        int live = find(&table, *row);
        matched++;
        conflicts |= live == TOY_NONE;
        if (live != TOY_NONE)
            drop(&table, live);
        if (op->kind == OP_UPDATE)
            add(&table, (struct toy_row){op->key, 10 * index, row->id});
    }
    conflicts = conflicts || misses_a_row(play, op, matched);
    if (op->kind == OP_MERGE)
        add(&table, (struct toy_row){op->key, 10 * index, TOY_NONE});
    if (conflicts && !(op->kind == OP_UPDATE && strikes(play, LOST_UPDATE)))
        op->outcome = op->outcome == OUTCOME_OK ? OUTCOME_FAIL : op->outcome;
    else if (matched > 0 || op->kind == OP_MERGE)
        commit(play, index, &table);
}

static void act_compact(struct play *play, int op)
{
    struct toy_table table = *head_of(play->toy);
    bool has_appended = table.count > 0 && table.rows[table.count - 1].key >= FRESH_KEY;
    if (has_appended && strikes(play, MAINTENANCE_CHANGED_DATA))
        table.count--;
    commit(play, op, &table);
}

static void act_read(struct play *play, struct toy_op *op)
{
    struct toy *toy = play->toy;
    op->version = toy->version_count - 1;
    const struct toy_op *author = &toy->ops[toy->versions[op->version].op];
    if (op->version > 0 && author->kind == OP_APPEND && author->outcome == OUTCOME_OK &&
        author->end > 0 && author->end < op->begin && strikes(play, STALE_READ))
        op->version--;
    op->saw = toy->versions[op->version].table;
    struct toy_row *last = op->saw.count > 0 ? &op->saw.rows[op->saw.count - 1] : NULL;
    if (last && strikes(play, CORRUPT_ROW))
        last->is_garbled = true;
    if (last && last->key >= FRESH_KEY &&
        (strikes(play, TORN_READ) || (toy->tells_versions && strikes(play, UNREPEATABLE_READ))))
        op->saw.count--;
    if (strikes(play, PHANTOM_ROW))
        add(&op->saw, appended_row(TOY_OPS, 0));
    for (int other = 0; other < TOY_OPS; other++) {
        if (toy->ops[other].begin > 0 && toy->ops[other].kind == OP_APPEND &&
            toy->ops[other].outcome == OUTCOME_FAIL && strikes(play, DIRTY_READ))
            add(&op->saw, appended_row(other, 0));
    }
}

static void act(struct play *play, int index)
{
    struct toy_op *op = &play->toy->ops[index];
    if (op->kind == OP_READ)
        act_read(play, op);
    else if (op->kind == OP_APPEND)
        act_append(play, index);
    else if (op->kind == OP_COMPACT)
        act_compact(play, index);
    else
        act_keyed(play, index);
}

static enum outcome begin(struct play *play, int index)
{
    static const enum op_kind kinds[] = {OP_APPEND, OP_APPEND, OP_UPDATE, OP_UPDATE,
                                         OP_DELETE, OP_MERGE,  OP_MERGE,  OP_COMPACT,
                                         OP_READ,   OP_READ,   OP_READ};
    static const enum outcome outcomes[] = {OUTCOME_OK,      OUTCOME_OK,  OUTCOME_OK,
                                            OUTCOME_OK,      OUTCOME_OK,  OUTCOME_UNKNOWN,
                                            OUTCOME_UNKNOWN, OUTCOME_FAIL};
    struct toy_op *op = &play->toy->ops[index];
    op->kind = index < KEYS ? OP_MERGE : kinds[roll(play, G_N_ELEMENTS(kinds))];
    op->key = roll(play, KEYS);
    op->begin = ++play->now;
    op->outcome = op->kind == OP_READ ? OUTCOME_OK : outcomes[roll(play, G_N_ELEMENTS(outcomes))];
    op->version = play->toy->version_count - 1;
    return op->outcome;
}

bool toy_make(struct toy *toy, uint64_t seed, enum anomaly_kind plant)
{
    struct play play = {toy, random_open(seed, "toy", plant), plant};
    *toy = (struct toy){.version_count = 1,
                        .tags_commits = seed & 1,
                        .tells_versions = seed & 2,
                        .tells_handles = seed & 4,
                        .is_serializable =
                            plant == WRITE_SKEW || (plant == ANOMALY_KINDS && seed & 8)};
    toy->versions[0].parent = TOY_NONE;
    struct toy_clients clients = {&play.random, TOY_OPS};
    int index = 0;
    for (enum toy_turn turn; (turn = toy_clients_next(&clients, &index)) != TOY_OVER;) {
        if (turn == TOY_BEGIN)
            toy_clients_expect(&clients, begin(&play, index));
        else if (turn == TOY_END)
            toy->ops[index].end = ++play.now;
        else
            act(&play, index);
    }
    return play.is_planted || plant == ANOMALY_KINDS;
}
