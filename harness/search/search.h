/* What a sweep and a hunt share: a stack, a budget, and a campaign of cases that they make up. */
#pragma once

#include "run/worker/campaign.h"
#include "search/request_profile.h"
#include "spec/plan/partitions.h"

/* The operations of a cell on a table (cell_scenario.h). A search learns from the subject. */
enum { SEARCH_SUBJECT = 2, SEARCH_RIVAL, SEARCH_SUCCESSOR, SEARCH_LAST_READ };

/* The subject of a cell on a stream in lockstep (step_cells.h). Two more steps follow it. */
enum { SEARCH_TRIGGER = 3 * STEPS_PER_ROUND, SEARCH_LAST_STEP = SEARCH_TRIGGER + 2 };

/* Hears of each case as it ends, and ends the search by returning true. */
struct search_watcher {
    bool (*has_enough)(void *context, const struct case_entry *entry); /* may be NULL */
    void *context;
};

struct search {
    /* Given by the caller, and borrowed. */
    const char *folder; /* claimed */
    struct stack *stack;
    const char *stack_name;
    uint64_t seed;
    const cJSON *patch;  /* for each scenario, or NULL */
    const cJSON *labels; /* for pool_label */
    int jobs;
    int64_t budget_ms;      /* 0 for none */
    int64_t case_limit;     /* the same */
    bool ends_with_classes; /* a sweep does, after `cells_beyond` further cells */
    int64_t cells_beyond;
    const char *corpus; /* the folder of a guided hunt's, or NULL */
    bool stops_on_first;
    bool is_unfair;
    bool has_timers;           /* a stream runs free, even if its job could be stepped */
    const GPtrArray *accepted; /* findings, or NULL */
    struct shard shard;
    const GPtrArray *operations; /* the names of its only subjects, or NULL */
    struct search_watcher watcher;

    struct campaign campaign;
    struct search_figures *figures; /* in the campaign's listing */
    GPtrArray *told;                /* the causes so far */
    int64_t begun_us;
    int64_t begun_cases;
    int64_t counted_cases; /* against the limit: those, and the other shards' */
    bool is_resuming;      /* the last case was an earlier run's */
    bool has_enough;       /* for its watcher */
    int64_t conclusive;    /* cases so far */
};

/* The body of a search. */
typedef bool search_course(struct search *search, struct error *error);

/* Installs the stack, runs `course` and writes the reports. Returns the summary. */
struct summary *search_run(struct search *search, const char *command, search_course *course,
                           struct error *error);

bool search_is_stream(const struct search *search);

/* Whether it is a stream, and its cases are in lockstep. */
bool search_steps_job(const struct search *search);

/* Of a stream. NULL if the stack names no sinks. */
const char *search_sink_of(const struct search *search, const struct request_profile *subject);

/* False for a stack with no steps, whose clients reach the table past the proxy. */
bool search_sees_requests(const struct search *search);

/* What all of this stack's cases have in common. Release it with scenario_clear. */
struct scenario search_new_scenario(const struct search *search);

/* Takes `scenario`, and begins it as the case with this number, unless an earlier run has finished
 * that. Returns its index in the campaign, or -1. */
int search_begin(struct search *search, int64_t number, const char *name, cJSON *scenario,
                 uint64_t seed, struct error *error);

/* Whether the case with this number is another shard's. The limit on cases is the whole run's. */
bool search_skips(struct search *search, int64_t number);

/* All that decides which case has which number, for the caller to free. */
cJSON *search_identity(const struct search *search);

/* Whether a signal, the budget, its watcher or a first violation has ended it. */
bool search_is_over(const struct search *search);

int64_t search_elapsed_ms(const struct search *search);

/* Waits for a free worker. False once the budget or the limit is reached. */
bool search_may_go_on(struct search *search);

/* The names of the request faults that it may use, likeliest first. They are borrowed. */
GPtrArray *search_request_faults(const struct search *search);

/* Adds the sender of the rival's requests to the list of targets of a request fault. Where that is
 * among them already, as one server for both, the fault takes at least two of its requests. */
void search_aim_at_rival_too(const struct search *search, cJSON *fault);

/* Learns from the clean case with this index, as request_profile_learn does. */
bool search_learn(const struct search *search, int index, struct request_profile *profile);

/* How a search ends that has learnt nothing: its cases tell why, unless they passed. */
bool search_without_profiles(const struct search *search, struct error *error);
