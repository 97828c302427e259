#include "search/statements/hunted.h"

#include "base/names.h"
#include "model/request_faults.h"
#include "model/statement/needs.h"
#include "search/statements/inventor.h"
#include "search/statements/subject.h"
#include "search/swarm_faults.h"

enum {
    KEYED_EVERY = 5,
    FEWEST_STATEMENTS = 10,
    MOST_STATEMENTS = 20,
    LAST_READS = 6,
    FREE_BACKOFF_MS = 100
};

enum { SUBJECT_PERCENT = 30, SUBJECT_ATTEMPTS = 50 };

/* Kinds that show their bugs only together. A case has a theme or not, and then most of its kinds.
 */
static const struct theme {
    int percent;
    enum op_kind kinds[8]; /* up to the first append */
} themes[] = {
    {30,
     {OP_ADD_COLUMN, OP_RENAME_COLUMN, OP_WIDEN_COLUMN, OP_DROP_COLUMN, OP_REPARTITION,
      OP_SET_ORDER}},
    {35,
     {OP_PASS_TIME, OP_VACUUM, OP_EXPIRE, OP_CLEAN_LOG, OP_CHECKPOINT, OP_COMPACT, OP_READD_FILES}},
    {30, {OP_TAG, OP_BRANCH, OP_DROP_REF, OP_EXPIRE, OP_COMPACT, OP_VACUUM}},
    {8, {OP_CREATE, OP_DROP}},
    {5, {OP_RENAME}},
    {15, {OP_OVERWRITE_PARTITIONS}},
};

/* These are in half of all cases, with a theme or not. */
static const enum op_kind everyday[] = {
    OP_DELETE,          OP_UPDATE, OP_MERGE,    OP_OVERWRITE,   OP_RECOMPUTE,  OP_COMPACT,
    OP_REPLACE,         OP_IMPORT, OP_ROLLBACK, OP_TIME_TRAVEL, OP_CHECKPOINT, OP_REWRITE_MANIFESTS,
    OP_REWRITE_DELETES,
};

/* What uses, or cleans up, what a statement has just left is likelier to come next. */
static const struct sequel {
    enum op_kind after, next;
    int percent;
} sequels[] = {
    {OP_DROP_COLUMN, OP_ADD_COLUMN, 50}, {OP_ADD_COLUMN, OP_APPEND, 30},
    {OP_REPARTITION, OP_APPEND, 50},     {OP_WIDEN_COLUMN, OP_APPEND, 30},
    {OP_RENAME_COLUMN, OP_READ, 30},     {OP_BRANCH, OP_APPEND, 50},
    {OP_BRANCH, OP_PASS_TIME, 30},       {OP_TAG, OP_COMPACT, 30},
    {OP_TAG, OP_PASS_TIME, 30},          {OP_PASS_TIME, OP_COMPACT, 25},
    {OP_PASS_TIME, OP_EXPIRE, 35},       {OP_PASS_TIME, OP_CLEAN_LOG, 25},
    {OP_PASS_TIME, OP_VACUUM, 25},       {OP_COMPACT, OP_VACUUM, 35},
    {OP_COMPACT, OP_EXPIRE, 35},         {OP_READD_FILES, OP_EXPIRE, 50},
    {OP_ROLLBACK, OP_EXPIRE, 30},        {OP_CHECKPOINT, OP_READ, 30},
    {OP_DROP, OP_CREATE, 100},
};

bool hunted_is_statement_case(const struct swarm *swarm, int64_t number)
{
    const cJSON *patch = swarm->search->patch;
    const cJSON *capabilities = swarm->profile->capabilities;
    if (swarm->has_subject)
        return swarm->profile->stages != NULL;
    if (json_get(patch, "table") ||
        (!search_is_stream(swarm->search) && !json_lists(capabilities, op_name(OP_APPEND))))
        return true;
    for (const char *const *key = NAMES("workload", "application", "actors", "operations"); *key;
         key++) {
        if (json_get(patch, *key))
            return false;
    }
    return !search_is_stream(swarm->search) && json_lists(capabilities, NEEDS_STATEMENTS) &&
           number % KEYED_EVERY != 0;
}

cJSON *hunted_clean_append(const struct search *search)
{
    struct scenario scenario = search_new_scenario(search);
    cJSON *json = scenario_to_json(&scenario);
    json_object_at(json, "table");
    for (int id = SEARCH_SUBJECT - 1; id <= SEARCH_SUBJECT; id++)
        cJSON_AddItemToArray(
            json_array_at(json, "operations"),
            json_literal("{'id': %d, 'actor': '%s', 'kind': 'append', 'values': [{}]}", id,
                         SEARCH_FIRST_WRITER));
    scenario_clear(&scenario);
    return json;
}

static void allow(struct inventor *inventor, enum op_kind kind, int percent)
{
    inventor->kinds[kind] |= inventor_chance(inventor, percent) && inventor_can_do(inventor, kind);
}

static const struct request_profile *subject_of(const struct inventor *inventor)
{
    const struct swarm *swarm = inventor->draw->swarm;
    return swarm->has_subject ? swarm->profile : NULL;
}

static bool has_kind(const struct theme *theme, const struct request_profile *subject)
{
    for (const enum op_kind *kind = theme->kinds; subject && *kind != OP_APPEND; kind++) {
        if (*kind == subject->kind)
            return true;
    }
    return false;
}

/* A rollback that races a vacuum may bring back files that are old enough to go. */
static void draw_kinds_of_case(struct inventor *inventor, bool is_serial)
{
    bool *kinds = inventor->kinds;
    kinds[OP_APPEND] = kinds[OP_READ] = true;
    for (size_t i = 0; i < G_N_ELEMENTS(everyday); i++)
        allow(inventor, everyday[i], op_types[everyday[i]].statement.weight > 3 ? 65 : 30);
    for (const struct theme *theme = themes; theme < themes + G_N_ELEMENTS(themes); theme++) {
        bool is_taken =
            inventor_chance(inventor, theme->percent) || has_kind(theme, subject_of(inventor));
        for (const enum op_kind *kind = theme->kinds; is_taken && *kind != OP_APPEND; kind++)
            allow(inventor, *kind, kind == theme->kinds ? 100 : 80);
    }
    for (enum op_kind kind = 0; subject_of(inventor) && kind < OP_KINDS; kind++)
        kinds[kind] &= !subject_excludes(subject_of(inventor)->kind, kind);
    kinds[OP_RENAME] &= !kinds[OP_CREATE];
    kinds[OP_ROLLBACK] &= is_serial || !kinds[OP_VACUUM];
}

static enum op_kind draw_kind(struct inventor *inventor, enum op_kind last)
{
    for (const struct sequel *sequel = sequels; sequel < sequels + G_N_ELEMENTS(sequels);
         sequel++) {
        if (sequel->after == last && inventor->kinds[sequel->next] &&
            inventor_chance(inventor, sequel->percent))
            return sequel->next;
    }
    int total = 0;
    for (enum op_kind kind = 0; kind < OP_KINDS; kind++)
        total += inventor->kinds[kind] * op_types[kind].statement.weight;
    enum op_kind kind = 0;
    for (int left = draw_between(inventor->draw, 1, total);
         (left -= inventor->kinds[kind] * op_types[kind].statement.weight) > 0;)
        kind++;
    return kind;
}

static char *next_actor(const struct inventor *inventor, enum op_kind kind)
{
    int writer = (int)(inventor_next_id(inventor) % inventor->draw->scenario.actors.writers) + 1;
    return op_only_reads(kind) ? g_strdup("reader-1") : g_strdup_printf("writer-%d", writer);
}

static bool add(struct inventor *inventor, enum op_kind kind, bool waits)
{
    g_autofree char *actor = next_actor(inventor, kind);
    cJSON *op = inventor_add(inventor, kind, actor);
    if (op && waits)
        json_set_bool(op, "waits", true);
    return op != NULL;
}

static void add_rival(struct inventor *inventor, enum op_kind kind)
{
    g_autofree char *actor = next_actor(inventor, kind);
    if (!op_only_reads(kind) && kind != OP_PASS_TIME &&
        inventor_chance(inventor, kind == OP_CREATE ? 50 : 25))
        inventor_repeat(inventor, actor);
}

/* Returns the kind of the last statement, which was `last`. */
static enum op_kind add_subject(struct inventor *inventor, enum op_kind last, bool is_serial)
{
    const struct request_profile *subject = subject_of(inventor);
    if (!subject || last == OP_DROP || !inventor_chance(inventor, SUBJECT_PERCENT))
        return last;
    if (subject_count(inventor, subject) == 0)
        subject_add_rows(inventor, subject);
    cJSON *op = subject_add(inventor, subject, SEARCH_FIRST_WRITER);
    if (op && (is_serial || last == OP_CREATE || json_get(subject->call, "rows")))
        json_set_bool(op, "waits", true);
    return op ? subject->kind : last;
}

/* A clean-up shows its bugs only after all that made the files. */
static void add_clean_ups(struct inventor *inventor)
{
    if (inventor->kinds[OP_PASS_TIME] && inventor_chance(inventor, 35))
        add(inventor, OP_PASS_TIME, true);
    for (enum op_kind kind = 0; kind < OP_KINDS; kind++) {
        if (inventor->kinds[kind] && op_maintains(kind) && op_types[kind].removes_files &&
            inventor_chance(inventor, 70))
            add(inventor, kind, true);
    }
}

/* The first few fill the table, and the last few query it. What follows a creation waits for it. */
static void add_statements(struct inventor *inventor, bool is_serial)
{
    int count = draw_between(inventor->draw, FEWEST_STATEMENTS, MOST_STATEMENTS);
    int filled = draw_between(inventor->draw, 1, 4);
    int drop_at = inventor->kinds[OP_DROP] ? count / 2 : -1;
    int waiting = 0;
    enum op_kind last = inventor->kinds[OP_CREATE] ? OP_DROP : OP_APPEND;
    for (int tries = 0; tries < 2 * count && inventor_next_id(inventor) <= count; tries++) {
        enum op_kind kind = tries == drop_at && last != OP_DROP ? OP_DROP
                            : last != OP_DROP && filled-- > 0   ? OP_APPEND
                                                                : draw_kind(inventor, last);
        /* With old files and new ones, a clean-up has something to tell apart. */
        if (filled == -1 && inventor->kinds[OP_PASS_TIME] && last == OP_APPEND &&
            inventor_chance(inventor, 60))
            add(inventor, OP_PASS_TIME, true);
        if (kind == OP_DROP) /* no audit can read what a drop takes */
            inventor_add_scan(inventor, "reader-1");
        if (!add(inventor, kind, is_serial || last == OP_DROP || filled == -1 || waiting-- > 0))
            continue;
        if (!is_serial && (filled < 0 || kind == OP_CREATE))
            add_rival(inventor, kind);
        waiting = kind == OP_CREATE ? SWARM_WRITERS : waiting;
        last = filled < 0 ? add_subject(inventor, kind, is_serial) : kind;
    }
    if (last == OP_DROP)
        add(inventor, OP_CREATE, true);
    add_clean_ups(inventor);
    for (int left = LAST_READS; left > 0; left--)
        add(inventor, OP_READ, true);
}

/* A commit that is delivered after hours have passed may rightly find its files gone. */
static cJSON *draw_faults(struct inventor *inventor, int count)
{
    cJSON *faults = cJSON_CreateArray();
    for (; count > 0; count--) {
        g_autoptr(cJSON) fault = swarm_draw_fault(inventor->draw);
        if (subject_of(inventor))
            subject_aim(inventor, subject_of(inventor), fault);
        if (!inventor->kinds[OP_PASS_TIME] ||
            !request_fault_has(json_text(fault, "name"), TRAIT_OUTLIVES))
            cJSON_AddItemToArray(faults, g_steal_pointer(&fault));
    }
    return faults;
}

/* Half are serial: most bugs of a statement need no rival, and such a case is the quickest. */
static cJSON *draw_scenario(const struct swarm *swarm, uint64_t seed, int attempt,
                            bool *lacks_subject, struct error *error)
{
    struct draw draw = {swarm, random_open(seed, "statements", attempt),
                        search_new_scenario(swarm->search)};
    struct inventor inventor = {&draw};
    struct scenario *scenario = &draw.scenario;
    bool is_serial = inventor_chance(&inventor, swarm->has_subject ? 20 : 50);
    cJSON *json = NULL;
    scenario->actors = (struct scenario_actors){is_serial ? 2 : SWARM_WRITERS, 1};
    if (!is_serial && (swarm->is_blind || inventor_chance(&inventor, 10))) {
        scenario->is_lockstep = false;
        scenario->limits.backoff_ms = FREE_BACKOFF_MS;
    }
    draw_kinds_of_case(&inventor, is_serial);
    if (swarm->has_subject
            ? subject_open_inventor(&inventor, swarm->profile, NULL, error)
            : inventor_open(&inventor, json_get(swarm->search->patch, "table"), error)) {
        add_statements(&inventor, is_serial);
        *lacks_subject = swarm->has_subject && subject_count(&inventor, swarm->profile) == 0;
        scenario->table = inventor.declared;
        scenario->workload.operations = MAX(inventor_next_id(&inventor) - 1 - LAST_READS, 1);
        cJSON *faults =
            draw_faults(&inventor, is_serial || scenario->workload.operations < FEWEST_STATEMENTS
                                       ? 0
                                       : draw_between(&draw, 0, 2));
        json = scenario_to_json(scenario);
        json_set_copy(json, "operations", inventor.ops);
        json_set(json, "faults", faults);
    }
    inventor_close(&inventor);
    scenario_clear(scenario);
    return json;
}

/* Not every table has room for every subject: a column to widen, or a ref to drop. */
cJSON *hunted_scenario(const struct swarm *swarm, uint64_t seed, struct error *error)
{
    for (int attempt = 0;; attempt++) {
        bool lacks_subject = false;
        g_autoptr(cJSON) scenario = draw_scenario(swarm, seed, attempt, &lacks_subject, error);
        if (!lacks_subject || attempt == SUBJECT_ATTEMPTS)
            return g_steal_pointer(&scenario);
    }
}
