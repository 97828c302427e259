#include "dev/testing/toy_case.h"

#include "dev/testing/toy_clients.h"

enum { KEYS = 3, VALUES = 3, FILLING_OPS = 2, TRANSACTIONS = 2 };

struct play {
    struct toy_case *toy;
    struct random random;
    enum toy_bug bug;
    bool is_planted;
    int now;
    int transaction; /* the last that has committed */
};

static int roll(struct play *play, int sides)
{
    return (int)random_below(&play->random, sides);
}

static bool strikes(struct play *play, enum toy_bug bug)
{
    bool now = play->bug == bug && !play->is_planted && roll(play, 3) > 0;
    play->is_planted |= now;
    return now;
}

static const struct toy_tuples *table_at(const struct play *play, int version)
{
    return &play->toy->commits[version].table;
}

static int head_of(const struct play *play)
{
    return play->toy->commit_count - 1;
}

static void garble(struct play *play, const struct toy_call *call, struct toy_tuples *table)
{
    const struct toy_tuples *old = table_at(play, roll(play, head_of(play) + 1));
    bool is_compaction = call->statement.kind == OP_COMPACT;
    if (table->count == 0)
        return;
    struct toy_tuple *row = &table->rows[roll(play, table->count)];
    if (strikes(play, is_compaction ? TOY_COMPACTION_DROPS_A_ROW : TOY_WRITE_TAKES_A_BYSTANDER))
        toy_tuples_remove(table, *row);
    if (is_compaction)
        return;
    if (strikes(play, TOY_WRITE_GARBLES_A_ROW))
        row->v = row->v == TOY_NULL ? 0 : TOY_NULL;
    if (strikes(play, TOY_WRITE_DOUBLES_A_ROW))
        toy_tuples_add(table, *row);
    if (old->count > 0 && !toy_tuples_copies(table_at(play, head_of(play)), old->rows[0]) &&
        strikes(play, TOY_WRITE_REVIVES_A_ROW))
        toy_tuples_add(table, old->rows[0]);
}

static void commit(struct play *play, int index, const struct toy_effect *effect)
{
    struct toy_call *call = &play->toy->calls[index];
    struct toy_tuples table = toy_effect_apply(effect, *table_at(play, head_of(play)));
    garble(play, call, &table);
    call->committed = play->toy->commit_count++;
    play->toy->commits[call->committed] = (struct toy_commit){index, table};
    play->transaction = MAX(play->transaction, call->statement.transaction);
    if (call->statement.kind == OP_COMPACT)
        return;
    if (call->outcome == OUTCOME_OK && strikes(play, TOY_FAILED_WRITE_COMMITS))
        call->outcome = OUTCOME_FAIL;
    if (strikes(play, TOY_WRITE_COMMITS_TWICE))
        commit(play, index, effect);
}

static bool still_has(const struct toy_tuples *table, const struct toy_tuples *rows)
{
    for (int i = 0; i < rows->count; i++) {
        if (toy_tuples_copies(table, rows->rows[i]) < toy_tuples_copies(rows, rows->rows[i]))
            return false;
    }
    return true;
}

/* The first to replace a row wins. A serializable table also minds new rows that would match. */
static bool conflicts(struct play *play, const struct toy_call *call, struct toy_effect *effect)
{
    const struct toy_tuples *head = table_at(play, head_of(play));
    struct toy_effect anew = toy_statement_effect(&call->statement, head);
    for (int version = call->version; version <= head_of(play); version++) {
        if (still_has(table_at(play, version), &effect->removed))
            continue;
        if (call->statement.kind != OP_RECOMPUTE || !strikes(play, TOY_RECOMPUTE_IGNORES_A_RIVAL))
            return call->statement.kind != OP_UPDATE || !strikes(play, TOY_UPDATE_IGNORES_A_RIVAL);
        effect->removed = anew.removed;
        return false;
    }
    return play->toy->is_serializable && !toy_effect_equal(effect, &anew) &&
           !strikes(play, TOY_NEW_MATCH_IS_MISSED);
}

static void act_write(struct play *play, int index)
{
    struct toy_call *call = &play->toy->calls[index];
    const struct toy_statement *statement = &call->statement;
    bool moves_on = statement->kind != OP_RECOMPUTE && roll(play, 4) == 0;
    struct toy_call acting = *call;
    acting.version = moves_on ? head_of(play) : call->version;
    struct toy_effect effect = toy_statement_effect(statement, table_at(play, acting.version));
    bool is_idle = effect.removed.count + effect.added.count == 0;
    if (statement->transaction && statement->transaction <= play->transaction &&
        !(statement->transaction == play->transaction &&
          strikes(play, TOY_TRANSACTION_IS_FORGOTTEN)))
        return;
    if (is_idle && roll(play, 2) == 0)
        return;
    if (conflicts(play, &acting, &effect)) {
        call->outcome = call->outcome == OUTCOME_OK ? OUTCOME_FAIL : call->outcome;
        return;
    }
    if (!is_idle && call->outcome == OUTCOME_OK && strikes(play, TOY_WRITE_IS_SKIPPED))
        return;
    if (statement->kind == OP_DELETE && !is_idle && strikes(play, TOY_WRITE_MISSES_A_MATCH))
        effect.removed.count--;
    commit(play, index, &effect);
}

static bool is_acknowledged(const struct play *play, int version)
{
    const struct toy_call *author = &play->toy->calls[play->toy->commits[version].author];
    return version > 0 && author->outcome == OUTCOME_OK && author->end > 0;
}

static void act_read(struct play *play, struct toy_call *call)
{
    call->version = head_of(play);
    call->version -= is_acknowledged(play, call->version) && strikes(play, TOY_READ_IS_STALE);
    struct toy_tuples table = *table_at(play, call->version);
    for (int i = 0; i < TOY_CASE_OPS; i++) {
        const struct toy_call *other = &play->toy->calls[i];
        if (other->begin && other->statement.kind == OP_APPEND && other->outcome == OUTCOME_FAIL &&
            strikes(play, TOY_READ_TAKES_A_FAILED_ROW))
            toy_tuples_add(&table, other->statement.row);
    }
    call->saw = toy_statement_matches(&call->statement, &table);
    call->saw.count -= call->saw.count > 0 && strikes(play, TOY_READ_MISSES_A_ROW);
}

static struct toy_statement draw_statement(struct play *play, int index)
{
    static const enum op_kind kinds[] = {OP_APPEND,    OP_APPEND,    OP_DELETE,    OP_DELETE,
                                         OP_UPDATE,    OP_UPDATE,    OP_MERGE,     OP_MERGE,
                                         OP_OVERWRITE, OP_RECOMPUTE, OP_RECOMPUTE, OP_REPLACE,
                                         OP_COMPACT,   OP_READ,      OP_READ,      OP_READ};
    struct toy_statement drawn = {kinds[roll(play, G_N_ELEMENTS(kinds))]};
    drawn.kind = index < FILLING_OPS ? OP_APPEND : drawn.kind;
    drawn.test = roll(play, TOY_TESTS);
    drawn.operand = roll(play, VALUES);
    drawn.row.key = roll(play, KEYS);
    drawn.row.id = (index + 1) * 1000000;
    drawn.row.v = roll(play, VALUES + 1) + TOY_NULL;
    drawn.adds = roll(play, 2);
    drawn.stamps = roll(play, 2);
    drawn.has_clauses = roll(play, 2);
    drawn.counts = roll(play, 3) == 0;
    drawn.transaction = drawn.kind == OP_APPEND && roll(play, 2) ? 1 + roll(play, TRANSACTIONS) : 0;
    return drawn;
}

static enum outcome begin(struct play *play, int index)
{
    struct toy_call *call = &play->toy->calls[index];
    int luck = roll(play, 8);
    call->statement = draw_statement(play, index);
    call->begin = ++play->now;
    call->version = head_of(play);
    call->outcome = luck < 5 ? OUTCOME_OK : luck < 7 ? OUTCOME_UNKNOWN : OUTCOME_FAIL;
    if (call->statement.kind == OP_READ)
        call->outcome = OUTCOME_OK;
    else if (is_acknowledged(play, call->version) && strikes(play, TOY_HANDLE_IS_STALE))
        call->version--;
    if (call->statement.kind == OP_RECOMPUTE)
        call->saw = toy_statement_matches(&call->statement, table_at(play, call->version));
    return call->outcome;
}

bool toy_case_make(struct toy_case *toy, uint64_t seed, enum toy_bug bug)
{
    struct play play = {toy, random_open(seed, "toy case", bug), bug};
    *toy = (struct toy_case){.commit_count = 1,
                             .tags_commits = seed & 1,
                             .tells_versions = seed & 2,
                             .is_serializable = seed & 4};
    struct toy_clients clients = {&play.random, TOY_CASE_OPS};
    int index = 0;
    for (enum toy_turn turn; (turn = toy_clients_next(&clients, &index)) != TOY_OVER;) {
        if (turn == TOY_BEGIN)
            toy_clients_expect(&clients, begin(&play, index));
        else if (turn == TOY_END)
            toy->calls[index].end = ++play.now;
        else if (toy->calls[index].statement.kind == OP_READ)
            act_read(&play, &toy->calls[index]);
        else
            act_write(&play, index);
    }
    return play.is_planted || bug == TOY_NO_BUG;
}
