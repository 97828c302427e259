#include "model/request_faults.h"

#include "base/names.h"

static struct fate answer(const struct occasion *occasion)
{
    return (struct fate){FATE_ANSWER, .is_hit = true, .status = occasion->fault->status};
}

static struct fate close_cleanly(const struct occasion *occasion)
{
    return (struct fate){FATE_CLOSE, .is_hit = true};
}

static struct fate reset(const struct occasion *occasion)
{
    return (struct fate){FATE_RESET, .is_hit = true};
}

static struct fate hang(const struct occasion *occasion)
{
    return (struct fate){FATE_HANG, .is_hit = true};
}

/* The wait for the rival was the whole fault. */
static struct fate pass(const struct occasion *occasion)
{
    return (struct fate){FATE_PASS, .is_hit = true};
}

static struct fate kill_sender(const struct occasion *occasion)
{
    return (struct fate){FATE_RESET, .is_hit = true, .sender = SENDER_KILLED};
}

static struct fate cut(const struct occasion *occasion)
{
    return (struct fate){FATE_PASS, .is_hit = true, .is_cut = true};
}

static struct fate trickle(const struct occasion *occasion)
{
    return (struct fate){FATE_PASS, .is_hit = true, .trickles = true};
}

static struct fate deliver_twice(const struct occasion *occasion)
{
    return (struct fate){FATE_REPEAT, .is_hit = true};
}

static struct fate answer_duplicate(const struct occasion *occasion)
{
    return (struct fate){FATE_REPEAT, .is_hit = true, .answers_second = true};
}

static struct fate strip_header(const struct occasion *occasion)
{
    g_autofree char *lower = g_ascii_strdown(occasion->options->header, -1);
    if (names_find(occasion->message.headers, lower) < 0)
        return (struct fate){FATE_PASS};
    return (struct fate){FATE_PASS, .is_hit = true, .strip_header = occasion->options->header};
}

struct crowd {
    int64_t waiting;
    int64_t leaving; /* the oldest so many of those that are held */
};

/* Holds requests until `together` of them wait, and lets them go at the same moment. Taking turns
 * hides the races inside a server, and chance seldom meets them. */
static struct fate hold_together(const struct occasion *occasion)
{
    struct crowd *crowd = occasion->memory;
    if (occasion->moment == MOMENT_ARRIVAL && occasion->message.is_chosen) {
        if (++crowd->waiting == occasion->options->together)
            *crowd = (struct crowd){.leaving = crowd->leaving + crowd->waiting};
        return (struct fate){FATE_HOLD};
    }
    if (occasion->moment != MOMENT_REVIEW)
        return (struct fate){FATE_PASS};
    if (crowd->leaving > 0) {
        crowd->leaving--;
        return (struct fate){FATE_PASS, .is_hit = true};
    }
    crowd->waiting -= occasion->message.is_overdue;
    return (struct fate){occasion->message.is_overdue ? FATE_PASS : FATE_HOLD};
}

/* A request parks at its first bytes. This lets the sender finish it. */
enum { SENDING_US = 200000 };

struct orphan {
    enum { UNCHOSEN, SENDING, ORPHANED, DUE, FORWARDED, OVER } stage;
    int64_t request;
    int64_t successors; /* `after` replies since the kill */
};

static struct fate meet_orphan(struct orphan *orphan, const struct occasion *occasion)
{
    const struct message *message = &occasion->message;
    if (orphan->stage == UNCHOSEN && message->is_chosen) {
        *orphan = (struct orphan){SENDING, message->id};
        return (struct fate){FATE_WAIT, .outlives_sender = true};
    }
    if (orphan->stage != ORPHANED || !g_str_equal(message->step, occasion->options->after))
        return (struct fate){FATE_PASS};
    if (message->is_reply && ++orphan->successors >= occasion->options->after_nth)
        orphan->stage = DUE;
    return (struct fate){orphan->stage == DUE ? FATE_WAIT : FATE_PASS, .awaits_reply = true};
}

static struct fate review_orphan(struct orphan *orphan, const struct message *message)
{
    if (message->is_overdue || orphan->stage == OVER) {
        orphan->stage = OVER;
        return (struct fate){FATE_PASS};
    }
    if (message->id == orphan->request && orphan->stage == SENDING &&
        message->held_us >= SENDING_US) {
        orphan->stage = ORPHANED;
        return (struct fate){FATE_WAIT, .sender = SENDER_KILLED};
    }
    if (message->id != orphan->request || orphan->stage != DUE)
        return (struct fate){FATE_WAIT};
    orphan->stage = FORWARDED;
    return (struct fate){FATE_PASS, .is_hit = true};
}

/* A request that outlives its sender, as one does in a slow network or a server's queue. The sender
 * is killed, and the request arrives between a successor's `after` request and its reply, so that
 * what the successor has just learnt is already out of date. It strikes once. */
static struct fate kill_then_deliver(const struct occasion *occasion)
{
    struct orphan *orphan = occasion->memory;
    if (occasion->moment == MOMENT_ARRIVAL)
        return meet_orphan(orphan, occasion);
    if (occasion->moment == MOMENT_REVIEW)
        return review_orphan(orphan, &occasion->message);
    if (occasion->moment == MOMENT_DONE && occasion->message.id == orphan->request)
        orphan->stage = OVER;
    /* If the successor never made that request, the orphan lands before the window closes. */
    if (occasion->moment == MOMENT_CLOSING && orphan->stage == ORPHANED)
        orphan->stage = DUE;
    return (struct fate){orphan->stage == UNCHOSEN || orphan->stage == OVER ? FATE_PASS
                                                                            : FATE_WAIT};
}

struct sleeper {
    const char *sender; /* NULL unless it is paused */
    int64_t request;    /* 0 until the fault has struck */
    bool is_replaced;
};

/* A sender that stalls in the middle of a request, as in a long garbage collection, and wakes after
 * it has been replaced. It is paused until the server has accepted a request of that step from
 * another target, and then goes on as if no time had passed. It strikes once. */
static struct fate pause_before(const struct occasion *occasion)
{
    struct sleeper *sleeper = occasion->memory;
    const struct message *message = &occasion->message;
    if (occasion->moment == MOMENT_ARRIVAL) {
        if (!sleeper->request && message->is_chosen && message->sender_runs) {
            *sleeper = (struct sleeper){message->sender, message->id};
            return (struct fate){FATE_WAIT, .is_hit = true, .sender = SENDER_PAUSED};
        }
        bool may_replace = sleeper->sender && !g_str_equal(message->sender, sleeper->sender);
        sleeper->is_replaced |= may_replace && message->is_reply && !message->is_rejection;
        return (struct fate){FATE_PASS, .awaits_reply = may_replace};
    }
    if (occasion->moment == MOMENT_CLOSING)
        return (struct fate){sleeper->sender ? FATE_WAIT : FATE_PASS};
    if (occasion->moment == MOMENT_DONE ? message->id != sleeper->request
                                        : !sleeper->is_replaced && !message->is_overdue)
        return (struct fate){FATE_WAIT};
    sleeper->sender = NULL;
    return (struct fate){FATE_PASS, .sender = SENDER_RESUMED};
}

/* The likeliest to find a bug come first. The columns are those of struct request_fault. */
/* clang-format off */
#define REQUEST_FAULTS(X) \
    X("apply-then-503", answer, TRAIT_ON_REPLY | TRAIT_HTTP, .status = 503) \
    X("apply-then", answer, TRAIT_ON_REPLY | TRAIT_HTTP | TRAIT_WORDED) \
    X("apply-then-502", answer, TRAIT_ON_REPLY | TRAIT_HTTP, .status = 502) \
    X("apply-then-close", close_cleanly, TRAIT_ON_REPLY) \
    X("apply-then-500", answer, TRAIT_ON_REPLY | TRAIT_HTTP, .status = 500) \
    X("apply-then-504", answer, TRAIT_ON_REPLY | TRAIT_HTTP, .status = 504) \
    X("apply-then-reset", reset, TRAIT_ON_REPLY) \
    X("apply-then-hang", hang, TRAIT_ON_REPLY) \
    X("hold", pass, TRAIT_NEEDS_RIVAL | TRAIT_DELAYS) \
    X("hold-together", hold_together, TRAIT_SPANS | TRAIT_GATHERS | TRAIT_DELAYS, \
      .memory_bytes = sizeof(struct crowd)) \
    X("refuse-403", answer, TRAIT_HTTP | TRAIT_FINAL, .status = 403) \
    X("refuse", answer, TRAIT_HTTP | TRAIT_WORDED) \
    X("kill-after", kill_sender, TRAIT_ON_REPLY | TRAIT_KILLS) \
    X("kill-then-deliver", kill_then_deliver, TRAIT_SPANS | TRAIT_KILLS | TRAIT_OUTLIVES, \
      .memory_bytes = sizeof(struct orphan)) \
    X("pause-before", pause_before, TRAIT_SPANS | TRAIT_FAILS_OVER | TRAIT_DELAYS, \
      .memory_bytes = sizeof(struct sleeper)) \
    X("kill-before", kill_sender, TRAIT_KILLS) \
    X("deliver-twice", deliver_twice, TRAIT_ON_REPLY | TRAIT_HTTP | TRAIT_REPEATS) \
    X("cut-reply", cut, TRAIT_ON_REPLY | TRAIT_HTTP) \
    X("hold-reply", pass, TRAIT_ON_REPLY | TRAIT_NEEDS_RIVAL | TRAIT_DELAYS) \
    X("refuse-503", answer, TRAIT_HTTP, .status = 503) \
    X("refuse-reset", reset, 0) \
    X("cut-request", cut, TRAIT_HTTP) \
    X("refuse-500", answer, TRAIT_HTTP, .status = 500) \
    X("refuse-502", answer, TRAIT_HTTP, .status = 502) \
    X("refuse-504", answer, TRAIT_HTTP, .status = 504) \
    X("refuse-429", answer, TRAIT_HTTP, .status = 429) \
    X("refuse-close", close_cleanly, 0) \
    X("refuse-hang", hang, 0) \
    X("trickle-request", trickle, TRAIT_HTTP | TRAIT_DELAYS) \
    X("trickle-reply", trickle, TRAIT_ON_REPLY | TRAIT_HTTP | TRAIT_DELAYS) \
    X("apply-then-429", answer, TRAIT_ON_REPLY | TRAIT_HTTP | TRAIT_UNFAIR, .status = 429) \
    X("answer-duplicate", answer_duplicate, \
      TRAIT_ON_REPLY | TRAIT_HTTP | TRAIT_REPEATS | TRAIT_UNFAIR) \
    X("strip-header", strip_header, TRAIT_HTTP | TRAIT_UNFAIR | TRAIT_SPANS | TRAIT_HEADER)
/* clang-format on */

#define NAME(name, ...) name,
#define ROW(...) {__VA_ARGS__},

const char *const request_fault_names[] = {REQUEST_FAULTS(NAME) NULL};

const struct request_fault *request_fault_find(const char *name)
{
    static const struct request_fault rows[] = {REQUEST_FAULTS(ROW)};
    int index = names_find(request_fault_names, name);
    return index < 0 ? NULL : &rows[index];
}

bool request_fault_has(const char *name, unsigned any_of_traits)
{
    const struct request_fault *fault = request_fault_find(name);
    return fault && (fault->traits & any_of_traits) != 0;
}

const char *request_fault_effect(const char *name)
{
    static const struct {
        enum request_trait trait;
        const char *effect;
    } effects[] = {
        {TRAIT_OUTLIVES, "late"},    {TRAIT_KILLS, "killed"},          {TRAIT_DELAYS, "held"},
        {TRAIT_REPEATS, "repeated"}, {TRAIT_ON_REPLY, EFFECT_APPLIED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(effects); i++) {
        if (request_fault_has(name, effects[i].trait))
            return effects[i].effect;
    }
    return "refused";
}
