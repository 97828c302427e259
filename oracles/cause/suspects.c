#include "oracles/cause/suspects.h"

#include "base/each.h"
#include "model/planned_fault.h"
#include "model/request_faults.h"
#include "oracles/anomaly/impact.h"
#include "oracles/anomaly/sent.h"
#include "oracles/anomaly/signature.h"
#include "oracles/cause/reaction.h"

struct lineup {
    const struct record *record;
    const GPtrArray *listed;
    const struct anomaly *anomaly;
    const char *symptom; /* "subject/kind" */
    GArray *suspects;
    bool is_second_bug;
};

bool suspects_include(const struct record *record, const struct recorded_fault *fault)
{
    unsigned only_orders = record_is_lockstep(record) ? TRAITS_NEED_COMPANY : TRAIT_GATHERS;
    return fault->hits > 0 && !json_bool(fault->planned, "disarmed") &&
           !request_fault_has(json_text(fault->planned, "name"), only_orders);
}

static const char *name_cause(const struct record *record, const char *first, const char *second,
                              const char *rest)
{
    g_autofree char *name =
        g_strdup_printf("%s/%s/%s/%s", json_text(record->plan, "stack_name"), first, second, rest);
    return g_intern_string(name);
}

/* A job in another mode runs other code, so accepting what goes wrong there hides nothing else. */
static char *name_subject(const struct record *record, const struct anomaly *anomaly)
{
    g_autofree char *plain = signature_subject(record, anomaly);
    bool is_sink = !anomaly->subject && !anomaly->trait;
    const cJSON *stream =
        is_sink && record_is_lockstep(record) ? stream_record_stream(record) : NULL;
    return g_strconcat(plain, json_bool(stream, "unaligned") ? ":unaligned" : "",
                       json_bool(stream, "skips_snapshot") ? ":no-snapshot" : "", NULL);
}

const char *suspects_name_none(const struct record *record, const struct anomaly *anomaly)
{
    g_autofree char *subject = name_subject(record, anomaly);
    return name_cause(record, subject, "no-fault", anomaly_name(anomaly->kind));
}

static void add_as(struct lineup *lineup, const struct recorded_fault *fault,
                   enum suspicion suspicion, const char *cause)
{
    struct suspect suspect = {(int)(fault - (struct recorded_fault *)lineup->record->faults->data),
                              suspicion, cause};
    if (suspects_include(lineup->record, fault))
        g_array_append_val(lineup->suspects, suspect);
}

/* Without a `reaction`, the symptom ends the cause. */
static void add(struct lineup *lineup, const struct recorded_fault *fault, enum suspicion suspicion,
                const char *reaction)
{
    const char *harm = reaction ? reaction : lineup->symptom;
    const char *step = json_text(fault->planned, "step");
    g_autofree char *effect = planned_fault_effect(lineup->record->plan, fault->planned);
    add_as(lineup, fault, suspicion, name_cause(lineup->record, step ? step : "any", effect, harm));
}

/* An outage or a crash of the server loses the reply to a commit just as a request fault does. */
static bool hid_commit(const struct record *record, const struct recorded_fault *fault,
                       const struct operation *op)
{
    if (planned_fault_family(fault->planned) != FAMILY_REQUEST)
        return sent_count_unanswered_commits(record, op) > 0;
    g_autofree char *effect = planned_fault_effect(record->plan, fault->planned);
    return json_is(fault->planned, "step", "commit") && g_str_equal(effect, EFFECT_APPLIED);
}

/* The faults that `op` may have reacted to; first those that hid its commit from it. */
static void add_provokers(struct lineup *lineup, const struct operation *op,
                          enum suspicion suspicion)
{
    const struct record *record = lineup->record;
    const struct reaction *reaction = reaction_of(record, lineup->listed, op);
    if (!reaction)
        return;
    g_autoptr(GPtrArray) faults = signature_faults_at(record, op);
    if (!reaction_reaches(record, op, reaction, lineup->anomaly)) {
        lineup->is_second_bug |= op == lineup->anomaly->op;
        /* The faults may have woken another bug. */
        POINTERS_EACH (struct recorded_fault, fault, lineup->anomaly->trait ? NULL : faults)
            add(lineup, fault, SUSPICION_REMOTE, NULL);
        return;
    }
    const char *hidden = name_cause(record, "commit", EFFECT_APPLIED, reaction->name);
    if (lineup->anomaly->kind == NOT_RECOVERED && reaction_entails(reaction, NOT_RECOVERED))
        suspicion = MAX(suspicion, SUSPICION_LIKELY); /* it broke the table for all */
    POINTERS_EACH (struct recorded_fault, fault, faults) {
        if (hid_commit(record, fault, op))
            add_as(lineup, fault, suspicion, hidden);
    }
    POINTERS_EACH (struct recorded_fault, fault, faults)
        add(lineup, fault, MIN(suspicion, SUSPICION_LIKELY), reaction->name);
}

/* The operations that may have reacted. The caller frees the list. */
static GPtrArray *list_reactors(const struct record *record, const GPtrArray *listed)
{
    GPtrArray *ops = g_ptr_array_new();
    bool has_anonymous = false;
    POINTERS_EACH (struct anomaly, anomaly, listed) {
        has_anonymous |= reaction_is_anonymous(anomaly);
        if (anomaly->op && !g_ptr_array_find(ops, anomaly->op, NULL))
            g_ptr_array_add(ops, (void *)anomaly->op);
    }
    sqlite3_stmt *hit = has_anonymous
                            ? sql_query(record->sql,
                                        "SELECT DISTINCT o.id FROM fault_hits JOIN operations o"
                                        " ON node = actor AND at_us BETWEEN begin_us AND end_us"
                                        " WHERE step = 'commit' LIMIT 20",
                                        "")
                            : NULL;
    while (hit && sql_next(record->sql, hit))
        g_ptr_array_add(ops, (void *)record_operation(record, sql_int(hit, 0)));
    return ops;
}

/* A harmful reaction leaves a table on which other operations go wrong too. */
static void add_others_provokers(struct lineup *lineup, const GPtrArray *reactors, bool wrote_row,
                                 enum suspicion suspicion)
{
    POINTERS_EACH (const struct operation, op, reactors) {
        if (op != lineup->anomaly->op &&
            reaction_wrote_row(lineup->record, op, lineup->anomaly) == wrote_row)
            add_provokers(lineup, op, suspicion);
    }
}

static bool only_loses_messages(const struct recorded_fault *fault)
{
    enum fault_family family = planned_fault_family(fault->planned);
    return family == FAMILY_REQUEST || family == FAMILY_OUTAGE || family == FAMILY_NETWORK;
}

static bool went_on_regardless(const struct lineup *lineup, const struct operation *op)
{
    return lineup->anomaly->kind == DANGLING_FILE ||
           (op->outcome == OUTCOME_OK && sent_count_accepted(lineup->record, op, "commit") == 0);
}

/* Lost requests and replies are so common that most bugs have one near. Such a fault is likely only
 * if it hit the operation, which went on as if its request had worked. */
static void add_faults_at(struct lineup *lineup, const struct operation *op,
                          enum suspicion suspicion)
{
    if (!op)
        return;
    g_autoptr(GPtrArray) faults = signature_faults_at(lineup->record, op);
    g_autoptr(GPtrArray) ignored =
        went_on_regardless(lineup, op) ? signature_hits(lineup->record, op) : g_ptr_array_new();
    POINTERS_EACH (struct recorded_fault, fault, faults) {
        bool is_likely = lineup->anomaly->kind == NOT_RECOVERED || !only_loses_messages(fault) ||
                         g_ptr_array_find(ignored, fault, NULL);
        add(lineup, fault, is_likely ? suspicion : SUSPICION_REMOTE, NULL);
    }
}

/* A fault seldom explains why the rows with a peculiar value went wrong, and no others. That takes
 * a harmful reaction and a proof. */
static void add_table_suspects(struct lineup *lineup)
{
    const struct anomaly *anomaly = lineup->anomaly;
    enum suspicion most = anomaly->trait ? SUSPICION_REMOTE : SUSPICION_EVIDENT;
    g_autoptr(GPtrArray) reactors = list_reactors(lineup->record, lineup->listed);
    add_provokers(lineup, anomaly->op, most);
    add_others_provokers(lineup, reactors, true, MIN(most, SUSPICION_LIKELY));
    add_others_provokers(lineup, reactors, false, SUSPICION_REMOTE);
    if (anomaly->trait)
        return;
    add_faults_at(lineup, anomaly->op, SUSPICION_LIKELY);
    add_faults_at(lineup, anomaly->other, SUSPICION_REMOTE);
}

/* A table that does not recover, or harm that is no operation's, may be the work of any fault. But
 * an operation after the load may only meet other rows, or another version, for a fault. */
static void add_all_faults(struct lineup *lineup)
{
    const struct anomaly *anomaly = lineup->anomaly;
    if (anomaly->trait ||
        (anomaly->op && (anomaly->op->phase == PHASE_LOAD || anomaly->kind != NOT_RECOVERED)))
        return;
    ARRAY_EACH (struct recorded_fault, fault, lineup->record->faults)
        add(lineup, fault, anomaly->kind == NOT_RECOVERED ? SUSPICION_LIKELY : SUSPICION_REMOTE,
            NULL);
}

/* Each sink is code of its own, so its name stays in the cause. */
static void add_stream_suspect(struct lineup *lineup)
{
    g_autofree char *subject = signature_subject(lineup->record, lineup->anomaly);
    const struct operation *op = lineup->anomaly->op;
    const struct recorded_fault *fault =
        op && op->kind == OP_PRODUCE ? impact_suspect(lineup->record, op) : NULL;
    const struct reaction *reaction = reaction_of(lineup->record, lineup->listed, op);
    g_autofree char *harm = reaction ? g_strjoin("/", subject, reaction->name, NULL) : NULL;
    if (fault)
        add(lineup, fault, SUSPICION_LIKELY, harm);
    ARRAY_EACH (struct recorded_fault, other, lineup->record->faults)
        add(lineup, other, SUSPICION_REMOTE, harm);
}

GArray *suspects_list(const struct record *record, const GPtrArray *listed,
                      const struct anomaly *anomaly, bool *is_second_bug)
{
    g_autofree char *subject = name_subject(record, anomaly);
    g_autofree char *symptom = g_strjoin("/", subject, anomaly_name(anomaly->kind), NULL);
    struct lineup lineup = {record, listed, anomaly, symptom,
                            g_array_new(FALSE, FALSE, sizeof(struct suspect))};
    if (stream_record_stream(record) && !(anomaly->op && op_maintains(anomaly->op->kind)))
        add_stream_suspect(&lineup);
    else
        add_table_suspects(&lineup);
    add_all_faults(&lineup);
    *is_second_bug = lineup.is_second_bug;
    return lineup.suspects;
}
