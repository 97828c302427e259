#include "oracles/explain/statements/wrong_answer.h"

#include "base/each.h"
#include "base/names.h"
#include "oracles/explain/statements/trait.h"

enum { SHOWN_ROWS = 2 };

/* One of a row's own columns, or -1. */
static int64_t id_in(const char *line, const char *column)
{
    g_autoptr(cJSON) row = cJSON_Parse(line);
    const char *text = json_text(row, column);
    return text ? g_ascii_strtoll(text, NULL, 10) : -1;
}

static const char *find_key(const GPtrArray *lines, int64_t key)
{
    POINTERS_EACH (char, line, lines) {
        if (id_in(line, "key") == key)
            return line;
    }
    return NULL;
}

static bool has_key(const struct stored_row *row, int64_t key)
{
    const char *text = row ? json_text(row->values, "key") : NULL;
    return text && g_ascii_strtoll(text, NULL, 10) == key;
}

static bool is_line(const struct stored_row *row, const cJSON *columns, const char *line)
{
    g_autofree char *spelled = row ? state_line(row, columns) : NULL;
    return g_strcmp0(spelled, line) == 0;
}

/* The newest commit that removed just that row, or NULL. */
static const struct world *find_remover(const struct world *world, const cJSON *columns,
                                        const char *line)
{
    for (; world; world = world->parent) {
        ARRAY_EACH (struct edit, edit, world->edits) {
            if (is_line(edit->removed, columns, line))
                return world;
        }
    }
    return NULL;
}

/* The newest commit that touched the key, or NULL. */
static const struct world *find_toucher(const struct world *world, int64_t key)
{
    for (; world; world = world->parent) {
        ARRAY_EACH (struct edit, edit, world->edits) {
            if (has_key(edit->removed, key) || has_key(edit->added, key))
                return world;
        }
    }
    return NULL;
}

const struct operation *wrong_answer_committer(const struct inquiry *inquiry, int position)
{
    const struct record *record = inquiry->record;
    struct commit_time time =
        g_array_index(record->statements->commit_times, struct commit_time, position);
    const struct operation *known = inquiry_version(inquiry, position)->op;
    const struct operation *running = NULL;
    ARRAY_EACH (struct operation, op, known ? NULL : record->operations) {
        if (op_only_reads(op->kind))
            continue;
        if (record_position(record, op->version) == position &&
            g_strcmp0(op->handle, op->version) != 0)
            return op;
        if (op_maintains(op->kind) && op->kind != OP_PASS_TIME && !op->version &&
            record_statement(record, op)->was_sent && inquiry_commit_of(inquiry, op) < 0 &&
            time.by_us != NEVER_US && op->begin_us <= time.by_us && op->end_us >= time.after_us)
            running = op;
    }
    return known ? known : running;
}

static const struct operation *author_of(const struct worlds *worlds, const struct world *world)
{
    return world->author || world->position < 0 || world->is_in_gap
               ? world->author
               : wrong_answer_committer(worlds->inquiry, world->position);
}

static bool may_remove_rows(const struct operation *op)
{
    return op && op_changes_rows(op->kind) && !op_appends(op->kind);
}

/* Of the commits since the table was last seen to be right: the one that touched the row, or else
 * the newest that has an author. A row that is missing is the fault of one that can remove rows. */
static const struct operation *find_culprit(const struct worlds *worlds, const struct world *world,
                                            const struct world *toucher, bool is_missing)
{
    const struct operation *newest = NULL;
    for (const struct world *each = world; each && (each == world || !each->was_read);
         each = each->parent) {
        if (each == toucher || (is_missing && may_remove_rows(each->author)))
            return each->author;
        newest = newest ? newest : author_of(worlds, each);
    }
    return newest;
}

/* A clause about the other writes since then that may have done it. The caller frees it. */
static char *name_other_suspects(const struct world *world, const struct operation *culprit)
{
    g_autoptr(GPtrArray) labels = names_new();
    for (const struct world *each = world; each && (each == world || !each->was_read);
         each = each->parent) {
        if (each->author != culprit && may_remove_rows(each->author))
            names_add(labels, LABEL(each->author));
    }
    g_autofree char *others = names_join(labels, " or ");
    return *others
               ? g_strdup_printf("; %s may be to blame instead, since no read lies between", others)
               : g_strdup("");
}

static enum anomaly_kind kind_of_extra(const struct worlds *worlds, const struct world *world,
                                       const struct answer_difference *difference)
{
    const char *line = difference->extra->pdata[0];
    int64_t key = id_in(line, "key");
    bool replaces = find_key(difference->missing, key) != NULL;
    g_autoptr(GPtrArray) expected = state_lines(world->state.rows, world->state.columns);
    if (find_remover(world, difference->columns, line) && !names_have(expected, line))
        return replaces ? LOST_WRITE : RESURRECTED_ROW;
    if (replaces || find_key(expected, key))
        return replaces ? CORRUPT_ROW : DUPLICATE_ROW;
    const struct operation *writer =
        record_operation(worlds->record, id_in(line, "write_id") / ROW_IDS_PER_OPERATION);
    bool is_uncommitted = writer && record_statement(worlds->record, writer)->was_sent &&
                          !world_has_settled(world, writer);
    return is_uncommitted ? DIRTY_READ : PHANTOM_ROW;
}

static void tell_rows(GString *text, const char *verb, const GPtrArray *lines)
{
    for (guint i = 0; i < MIN(lines->len, SHOWN_ROWS); i++)
        g_string_append_printf(text, "%s %.500s", i ? " and" : verb, (const char *)lines->pdata[i]);
    if (lines->len > SHOWN_ROWS)
        g_string_append_printf(text, " and %u more", lines->len - SHOWN_ROWS);
}

/* "lacks ROW, and has ROW". The caller frees it. */
static char *describe(const struct worlds *worlds, const struct read *read,
                      const struct answer_difference *difference)
{
    GString *text = g_string_new(NULL);
    if (read && difference->has_other_columns) {
        g_autoptr(GPtrArray) names = names_new();
        json_add_keys(difference->columns, names);
        names_sort(names);
        g_autofree char *expected = names_join(names, ", ");
        g_autofree char *seen = names_join(record_answer(worlds->record, read)->names, ", ");
        g_string_printf(text, "has the columns %s, and should have %s", seen, expected);
        return g_string_free(text, FALSE);
    }
    tell_rows(text, "lacks", difference->missing);
    tell_rows(text, text->len ? ", and has instead" : "should not have", difference->extra);
    return g_string_free(g_string_append(text, text->len ? "" : "should not be there to read"),
                         FALSE);
}

static int cost_of(const struct answer_difference *difference)
{
    return COST_OF_DIFFERENCE + (int)(difference->missing->len + difference->extra->len);
}

void wrong_answer_of_table(struct worlds *worlds, struct world *world, const struct read *read,
                           const struct answer_difference *difference)
{
    const GPtrArray *lines = difference->extra->len ? difference->extra : difference->missing;
    bool is_of_rows = lines->len > 0 && !difference->has_other_columns;
    const struct world *toucher =
        is_of_rows ? find_toucher(world, id_in(lines->pdata[0], "key")) : NULL;
    struct anomaly anomaly = {
        LOST_WRITE,
        read ? find_culprit(worlds, world, toucher, is_of_rows && difference->extra->len == 0)
             : author_of(worlds, world),
        toucher ? toucher->author : NULL, read};
    if (is_of_rows && difference->extra->len > 0)
        anomaly.kind = kind_of_extra(worlds, world, difference);
    if (is_of_rows && anomaly.op && op_maintains(anomaly.op->kind))
        anomaly.kind = MAINTENANCE_CHANGED_DATA;
    anomaly.trait = trait_of(worlds, world,
                             anomaly.op ? worlds_statement(worlds, anomaly.op) : NULL, difference);
    g_autofree char *text = describe(worlds, read, difference);
    g_autofree char *after = g_strdup_printf(", after %s,", anomaly.op ? LABEL(anomaly.op) : "");
    const char *name = world_name(worlds, world);
    if (!anomaly.op)
        anomaly.op = anomaly.other;
    g_autofree char *others = name_other_suspects(read ? world : NULL, anomaly.op);
    world_charge(worlds, world, cost_of(difference), anomaly, "%s%s %s%s", name,
                 anomaly.op && anomaly.op != anomaly.other ? after : "", text, others);
}

void wrong_answer_of_read(struct worlds *worlds, struct world *world, const struct world *shown,
                          const struct read *read, const struct answer_difference *difference)
{
    const cJSON *query = worlds_statement(worlds, read->op);
    bool is_partial =
        json_get(query, "where") || json_get(query, "columns") || json_get(query, "aggregates");
    enum anomaly_kind kind = is_partial      ? ENGINES_DISAGREE
                             : read->version ? UNREPEATABLE_READ
                                             : TORN_READ;
    if (!is_partial && json_get(query, "ref"))
        kind = difference->missing->len > 0 ? LOST_WRITE : PHANTOM_ROW;
    g_autofree char *text = describe(worlds, read, difference);
    world_charge(worlds, world, cost_of(difference),
                 (struct anomaly){kind, read->op, .read = read,
                                  .trait = trait_of(worlds, shown, query, difference)},
                 "the answer of %s, %s %s, %s", LABEL(read->op),
                 read->version ? "on" : "which is nearest to", world_name(worlds, shown), text);
}
