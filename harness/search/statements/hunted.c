#include "search/statements/hunted.h"

#include "base/names.h"
#include "model/request_faults.h"
#include "model/statement/needs.h"
#include "search/statements/opening.h"
#include "search/statements/repertoire.h"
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
        if (inventor->kinds[kind] && op_cleans_up(kind) && inventor_chance(inventor, 70))
            add(inventor, kind, true);
    }
}

/* The first few fill the table, and the last few query it. What follows a creation waits for it. */
static void add_statements(struct inventor *inventor, bool is_serial)
{
    int count = draw_between(inventor->draw, FEWEST_STATEMENTS, MOST_STATEMENTS);
    int filled = draw_between(inventor->draw, 1, 4);
    if (json_first(inventor->ops)) { /* of an opening */
        count = MAX(count, (int)inventor_next_id(inventor) + FEWEST_STATEMENTS / 2);
        filled = 0;
    }
    int drop_at = inventor->kinds[OP_DROP] ? count / 2 : -1;
    int waiting = 0;
    enum op_kind last = inventor->kinds[OP_CREATE] ? OP_DROP : OP_APPEND;
    for (int tries = 0; tries < 2 * count && inventor_next_id(inventor) <= count; tries++) {
        enum op_kind kind = tries == drop_at && last != OP_DROP ? OP_DROP
                            : last != OP_DROP && filled-- > 0   ? OP_APPEND
                                                                : repertoire_next(inventor, last);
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

/* Takes `drawn`, which may be NULL. A commit that is delivered after hours have passed may rightly
 * find its files gone. */
static void add_fault(struct inventor *inventor, cJSON *faults, cJSON *drawn)
{
    g_autoptr(cJSON) fault = drawn;
    if (fault && subject_of(inventor))
        subject_aim(inventor, subject_of(inventor), fault);
    if (fault && (!inventor->kinds[OP_PASS_TIME] ||
                  !request_fault_has(json_text(fault, "name"), TRAIT_OUTLIVES)))
        cJSON_AddItemToArray(faults, g_steal_pointer(&fault));
}

/* A request fault costs next to no time, so untried ones fill the room that is left. */
static void add_faults(struct inventor *inventor, cJSON *faults)
{
    int count = draw_between(inventor->draw, 0, SWARM_FAULT_LIMIT - 1);
    add_fault(inventor, faults, swarm_draw_kept_fault(inventor->draw));
    for (int i = 0; i < SWARM_FAULT_LIMIT; i++)
        add_fault(inventor, faults,
                  (i < count ? swarm_draw_fault : swarm_draw_untried_fault)(inventor->draw));
}

static bool open_anew(struct inventor *inventor, bool is_serial, struct error *error)
{
    repertoire_choose(inventor, is_serial);
    return subject_of(inventor)
               ? subject_open_inventor(inventor, subject_of(inventor), NULL, error)
               : inventor_open(inventor, json_get(inventor->draw->swarm->search->patch, "table"),
                               error);
}

/* Half are serial: most bugs of a statement need no rival, and such a case is the quickest. */
static cJSON *draw_scenario(const struct swarm *swarm, uint64_t seed, int attempt,
                            bool *lacks_subject, struct error *error)
{
    struct draw draw = {swarm, random_open(seed, "statements", attempt),
                        search_new_scenario(swarm->search)};
    struct inventor inventor = {&draw};
    struct scenario *scenario = &draw.scenario;
    struct steering *steering = swarm->has_subject ? NULL : swarm->steering;
    g_autoptr(cJSON) parent =
        steering && steering->mutates ? corpus_spend(steering->corpus->openings) : NULL;
    bool is_serial = parent ? json_bool(parent, "serial")
                            : inventor_chance(&inventor, swarm->has_subject ? 20 : 50);
    cJSON *json = NULL;
    scenario->actors = (struct scenario_actors){is_serial ? 2 : SWARM_WRITERS, 1};
    if (!is_serial && (swarm->is_blind || inventor_chance(&inventor, 10))) {
        scenario->is_lockstep = false;
        scenario->limits.backoff_ms = FREE_BACKOFF_MS;
    }
    if (parent ? opening_resume(&inventor, parent, error)
               : open_anew(&inventor, is_serial, error)) {
        add_statements(&inventor, is_serial);
        if (steering)
            steering->opening = opening_of(&inventor, is_serial);
        *lacks_subject = swarm->has_subject && subject_count(&inventor, swarm->profile) == 0;
        scenario->table = inventor.declared;
        scenario->workload.operations = MAX(inventor_next_id(&inventor) - 1 - LAST_READS, 1);
        cJSON *faults = cJSON_CreateArray();
        if (!is_serial && scenario->workload.operations >= FEWEST_STATEMENTS)
            add_faults(&inventor, faults);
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
