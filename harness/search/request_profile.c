#include "search/request_profile.h"

#include "base/each.h"
#include "base/names.h"
#include "history/record.h"
#include "history/request_headers.h"
#include "history/stream_record.h"
#include "model/request_faults.h"
#include "spec/stack/stack.h"

/* Later requests of one step mostly repeat the earlier ones on other files. */
enum { POSITIONS_OF_A_STEP = 4 };

static void add_position(struct request_profile *profile, const char *step, bool was_accepted,
                         bool is_tcp, cJSON *request)
{
    g_autoptr(cJSON) owned = request;
    struct position position = {NULL, 1, was_accepted, is_tcp};
    ARRAY_EACH (struct position, earlier, profile->positions) {
        position.nth += g_str_equal(earlier->step, step);
        position.nth_accepted +=
            was_accepted && g_str_equal(earlier->step, step) && earlier->nth_accepted;
    }
    if (position.nth > POSITIONS_OF_A_STEP)
        return;
    position.step = g_strdup(step);
    position.request = g_steal_pointer(&owned);
    g_array_append_val(profile->positions, position);
}

static void add_requests(struct request_profile *profile, const struct record *record,
                         const struct operation *op, const char *const *senders)
{
    bool is_stream = stream_record_stream(record) != NULL;
    sqlite3_stmt *rows = sql_query(
        record->sql,
        "SELECT client, step, status = 0 OR status / 100 = 2, method = 'TCP', id FROM requests"
        " WHERE step <> 'other' AND begin_us BETWEEN ? AND ? ORDER BY id",
        "ii", op ? op->begin_us : 0, op ? op->end_us : NEVER_US);
    while (sql_next(record->sql, rows)) {
        /* A job fetches all the time, so chance decides whether it does during a trigger. */
        bool is_by_chance = op && g_str_equal(sql_text(rows, 1), "fetch");
        bool is_on_its_behalf = !is_stream && g_str_equal(sql_text(rows, 1), STEP_DATABASE_COMMIT);
        if ((names_find(senders, sql_text(rows, 0)) >= 0 || is_on_its_behalf) && !is_by_chance)
            add_position(profile, sql_text(rows, 1), sql_int(rows, 2) == 1, sql_int(rows, 3) == 1,
                         request_headers_recall(record, sql_int(rows, 4)));
    }
}

/* The requests before that loaded its handle. */
static bool has_requests_once_sent(const struct record *record, const struct operation *op)
{
    return sql_next(record->sql, sql_query(record->sql,
                                           "SELECT 1 FROM requests, statements WHERE operation = ?"
                                           " AND begin_us BETWEEN sent_us AND ?",
                                           "ii", op->id, op->end_us));
}

static void clear_position(void *pointer)
{
    g_free(((struct position *)pointer)->step);
    cJSON_Delete(((struct position *)pointer)->request);
}

/* A needless conflict may have stopped the operation. Another of its kind then teaches the same. */
static const struct operation *find_teacher(const struct record *record,
                                            const struct operation *subject)
{
    if (subject->outcome == OUTCOME_OK)
        return subject;
    ARRAY_EACH (struct operation, op, record->operations) {
        if (op->phase == PHASE_LOAD && op->kind == subject->kind && op->outcome == OUTCOME_OK)
            return op;
    }
    return NULL;
}

static cJSON *read_capabilities(const char *listed)
{
    g_auto(GStrv) names = g_strsplit(listed ? listed : "", ", ", -1);
    return cJSON_CreateStringArray((const char *const *)names, (int)g_strv_length(names));
}

/* A workload gives these to maintainers and readers, which the rival never is. */
static bool is_for_other_actors(const char *capability)
{
    int kind = op_find(capability);
    return kind >= 0 && (op_types[kind].class == OP_CLASS_MAINTENANCE || op_only_reads(kind));
}

static void learn_capabilities(struct request_profile *profile, const cJSON *facts)
{
    const char *own = json_text(facts, "capabilities");
    const char *rivals = json_text(facts, "rival_capabilities");
    profile->own_capabilities = read_capabilities(own);
    profile->rival_capabilities = read_capabilities(rivals ? rivals : own);
    profile->capabilities = cJSON_CreateArray();
    JSON_EACH (name, profile->own_capabilities) {
        if (json_lists(profile->rival_capabilities, name->valuestring) ||
            is_for_other_actors(name->valuestring))
            json_push_text(profile->capabilities, name->valuestring);
    }
    if (json_lists(profile->own_capabilities, "no-handles") ||
        json_lists(profile->rival_capabilities, "no-handles"))
        json_push_once(profile->capabilities, "no-handles");
}

static bool has_tagged_commit(const struct record *record, const char *actor)
{
    ARRAY_EACH (struct commit, commit, record->commits) {
        const struct operation *op = record_operation(record, commit->op);
        if (op && g_str_equal(op->actor, actor))
            return true;
    }
    return false;
}

bool request_profile_learn(struct request_profile *profile, const char *folder, int64_t op)
{
    struct error ignored; /* the case's result tells */
    g_autoptr(record_t) record = record_open_case(folder, &ignored);
    const struct operation *planned = record && op ? record_operation(record, op) : NULL;
    const struct operation *subject = planned ? find_teacher(record, planned) : NULL;
    if (planned && planned->outcome != OUTCOME_OK) {
        profile->failure = g_strdup(record_error(record, planned));
        subject = profile->stages ? NULL : subject; /* it had no rival */
    }
    profile->positions = g_array_new(FALSE, FALSE, sizeof(struct position));
    g_array_set_clear_func(profile->positions, clear_position);
    if (!record || !json_is(record->facts, "ending", "complete") || (op && !subject))
        return false;
    learn_capabilities(profile, record->facts);
    g_autoptr(GPtrArray) senders = names_new();
    g_autoptr(parsed_stack_t) stack = stack_parse(json_get(record->plan, "stack"));
    bool has_server = stack_add_services(stack, role_name(ROLE_COMMITTER), senders);
    profile->sender = has_server ? ROLE_COMMITTER : ROLE_WRITER;
    names_add(senders, has_server ? role_name(ROLE_COMMITTER)
                       : subject  ? subject->actor
                                  : SEARCH_FIRST_WRITER);
    ARRAY_EACH (struct commit, commit, record->commits)
        profile->is_tagged |= subject && commit->op == subject->id;
    profile->is_tagged &= !stack->rival || has_tagged_commit(record, STACK_RIVAL);
    add_requests(profile, record, subject, names_of(senders));
    bool is_idle = profile->call && subject && !has_requests_once_sent(record, subject);
    return (profile->positions->len > 0 && !is_idle) || stack->steps->len == 0;
}

const char *request_profile_target(const struct request_profile *profile, const char *step,
                                   const char *writers)
{
    if (g_str_equal(step, STEP_DATABASE_COMMIT))
        return role_name(ROLE_CATALOG);
    return profile->sender == ROLE_WRITER ? writers : role_name(profile->sender);
}

void request_profile_clear(void *profile)
{
    struct request_profile *cleared = profile;
    g_clear_pointer(&cleared->positions, g_array_unref);
    g_clear_pointer(&cleared->capabilities, cJSON_Delete);
    g_clear_pointer(&cleared->own_capabilities, cJSON_Delete);
    g_clear_pointer(&cleared->rival_capabilities, cJSON_Delete);
    g_clear_pointer(&cleared->stages, cJSON_Delete);
    g_clear_pointer(&cleared->failure, g_free);
}

GArray *request_profiles_new(void)
{
    GArray *profiles = g_array_new(FALSE, FALSE, sizeof(struct request_profile));
    g_array_set_clear_func(profiles, request_profile_clear);
    return profiles;
}

const char *request_profile_name(const struct request_profile *profile)
{
    return profile->call ? profile->call->string : op_name(profile->kind);
}

const struct position *request_profile_find_step(const struct request_profile *profile,
                                                 const char *step)
{
    ARRAY_EACH (struct position, position, profile->positions) {
        if (g_str_equal(position->step, step))
            return position;
    }
    return NULL;
}

bool request_profile_is_commit(const struct position *position)
{
    return g_str_equal(position->step, "commit");
}

bool request_profile_allows(const struct position *position, const char *fault)
{
    if (position && g_str_equal(position->step, STEP_DATABASE_COMMIT) &&
        request_fault_has(fault, TRAIT_SPANS))
        return false;
    return !position || !position->is_tcp || !request_fault_has(fault, TRAIT_HTTP);
}
