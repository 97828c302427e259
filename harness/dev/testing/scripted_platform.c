#include "dev/testing/scripted_platform.h"

#include "base/channel.h"
#include "base/clock.h"
#include "base/each.h"
#include "dev/testing/scripted_proxy.h"
#include "model/row.h"
#include "system/sandbox/probe.h"

#include <signal.h>
#include <sys/socket.h>

enum { TURN_US = 10000, LIMIT_US = 600000000, ACCEPTED = 200, CONFLICT = 409 };

/* It outlives its death, since a request of its may. */
struct process {
    const struct node *node;
    int end_signal; /* 0 while it lives */
    bool is_paused;
    struct channel *channel; /* NULL for a service */
    cJSON *call;             /* that it has not answered, or NULL */
    GPtrArray *lines;
    int64_t thinks_until_us;
    bool has_begun; /* to act on that call */
    struct exchange *exchange;
    struct reply *reply;
};

static struct {
    const struct script *script;
    const struct runner *runner; /* NULL once it is closed */
    GArray *notes;
    GPtrArray *processes; /* by pid, from 1 */
    struct scripted_proxy *proxy;
    struct lake *lake;
    int rejections, mishap_calls;
} world;

static int64_t now_us;

static void clear_note(void *note)
{
    g_free(((struct note *)note)->text);
}

GArray *notes_new(void)
{
    GArray *notes = g_array_new(FALSE, FALSE, sizeof(struct note));
    g_array_set_clear_func(notes, clear_note);
    return notes;
}

static void note(const char *node, const char *step, const char *what)
{
    if (world.runner->phase == PHASE_SETUP)
        return;
    struct note noted = {
        now_us, g_strdup_printf("%s%s%s: %s", node, step ? " " : "", step ? step : "", what)};
    g_array_append_val(world.notes, noted);
}

static void tell(const struct exchange *exchange, const char *what)
{
    note(exchange->client, exchange->step, what);
}

static bool runs(const char *service)
{
    POINTERS_EACH (struct process, process, world.processes) {
        if (g_str_equal(process->node->name, service) && !process->end_signal)
            return !process->is_paused;
    }
    return false;
}

static int serve(struct exchange *exchange)
{
    struct process *process = exchange->context;
    if (!runs(exchange->service))
        return 0;
    g_clear_pointer(&process->reply, reply_free);
    bool rejects = world.runner->phase == PHASE_LOAD && g_str_equal(exchange->step, "commit") &&
                   world.rejections-- > 0;
    process->reply = rejects ? reply_new_error("Conflict", "as scripted")
                             : lake_serve(world.lake, process->call, process->lines);
    tell(exchange, rejects ? "rejected" : "applied");
    return rejects ? CONFLICT : ACCEPTED;
}

static struct reply *greet(const struct node *node)
{
    enum role role = role_parse_client(node->name).role;
    enum driver_role driver = role == ROLE_OPERATOR ? DRIVER_JOB : DRIVER_TABLE;
    if (role == ROLE_INSPECTOR)
        driver = DRIVER_INSPECTOR;
    if (role == ROLE_WRITER && node->cluster->plan->stream)
        driver = DRIVER_SOURCE;
    cJSON *hello = json_literal("{'protocol': 1, 'role': '%s'}", driver_role_names[driver]);
    for (const char *const *name =
             NAMES("append", "read", "time-travel", "shapes", "compact", "parquet", "savepoint",
                   "abandon", "lockstep", "failover", "abort-checkpoint", "lose-notification",
                   "split-transaction");
         *name; name++) {
        if (g_strcmp0(*name, world.script->lacks) != 0)
            json_push_text(json_array_at(hello, "capabilities"), *name);
    }
    json_push_once(json_get(hello, "capabilities"), world.script->has);
    return reply_new(hello);
}

static bool meets_mishap(const struct process *process)
{
    const struct mishap *mishap = &world.script->mishap;
    if (g_strcmp0(mishap->node, process->node->name) != 0 || mishap->phase != world.runner->phase ||
        !json_is(process->call, "call", mishap->call))
        return false;
    int past = world.mishap_calls++ - mishap->spared;
    return past >= 0 && (mishap->times == 0 || past < mishap->times);
}

/* NULL for a call that does not cross the proxy. */
static const char *step_of(const struct process *process)
{
    const char *call = json_text(process->call, "call");
    if (g_str_equal(call, "trigger"))
        return "commit";
    if (process->node->role == NODE_OBSERVER)
        return NULL;
    if (names_find(NAMES("begin", "read"), call) >= 0)
        return "load";
    if (names_find(NAMES("write", "maintain"), call) >= 0)
        return "commit";
    return g_str_equal(call, "produce") ? "produce" : NULL;
}

static void act(struct process *process)
{
    const char *step = step_of(process);
    const char *error = world.script->mishap.error;
    bool is_workers = world.script->has_committer || json_is(process->call, "call", "trigger");
    process->has_begun = true;
    if (meets_mishap(process))
        process->reply = error ? reply_new_error(error, "as scripted") : NULL;
    else if (json_is(process->call, "call", "hello"))
        process->reply = greet(process->node);
    else if (!step)
        process->reply = lake_serve(world.lake, process->call, process->lines);
    else
        process->exchange = scripted_proxy_request(
            world.proxy,
            (struct exchange){is_workers ? "worker" : process->node->name,
                              g_str_equal(step, "produce") ? "broker" : "store", step, process});
}

static void answer(struct process *process)
{
    g_autoptr(reply_t) reply = g_steal_pointer(&process->reply);
    json_set_int(reply->header, "id", json_int(process->call, "id"));
    json_set_int(reply->header, "lines", reply->lines->len);
    channel_send(process->channel, g_steal_pointer(&reply->header));
    POINTERS_EACH (char, line, reply->lines)
        channel_send_line(process->channel, line);
    g_clear_pointer(&process->call, cJSON_Delete);
    g_ptr_array_set_size(process->lines, 0);
    process->exchange = NULL;
    process->has_begun = false;
}

/* False until all of it has come. */
static bool receive_call(struct process *process)
{
    if (!process->call && (process->call = channel_receive(process->channel))) {
        bool is_slow = step_of(process) && !g_strcmp0(process->node->name, world.script->slow.node);
        process->thinks_until_us = clock_after_ms(is_slow ? world.script->slow.ms : 0);
    }
    while (process->lines->len < json_int(process->call, "lines")) {
        size_t length = 0;
        const char *line = channel_line(process->channel, &length);
        if (!line)
            return false;
        g_ptr_array_add(process->lines, g_strdup(line));
    }
    return process->call != NULL;
}

static bool waits_for_lock(const struct process *process)
{
    if (!world.script->has_lock || process->has_begun || g_strcmp0(step_of(process), "commit"))
        return false;
    POINTERS_EACH (struct process, other, world.processes) {
        if (other->exchange && g_str_equal(step_of(other), "commit"))
            return true;
    }
    return false;
}

static void step_driver(struct process *process)
{
    if (!receive_call(process) || now_us < process->thinks_until_us || waits_for_lock(process))
        return;
    if (!process->has_begun)
        act(process);
    if (process->exchange && process->exchange->state != EXCHANGE_OVER)
        return;
    if (process->exchange && !process->exchange->succeeded) {
        reply_free(process->reply);
        process->reply = reply_new_error("Lost", "its request got no good reply");
    }
    if (process->reply)
        answer(process);
}

static bool take_turn(struct event_base *base)
{
    now_us += TURN_US;
    event_base_loop(base, EVLOOP_NONBLOCK);
    scripted_proxy_step(world.proxy);
    POINTERS_EACH (struct process, process, world.processes) {
        if (process->channel && !process->is_paused)
            step_driver(process);
    }
    lake_step(world.lake, runs("worker"));
    event_base_loop(base, EVLOOP_NONBLOCK);
    return now_us < LIMIT_US; /* a case that would never end */
}

static struct proxy *start_proxy(struct event_base *base, const struct proxy_config *config,
                                 struct error *error)
{
    struct proxy *handle = NULL;
    world.proxy = scripted_proxy_new(base, (struct proxy_script){serve, tell}, &handle);
    return handle;
}

static bool launch(struct node *node, struct error *error)
{
    int ends[2];
    struct process *process = g_new(struct process, 1);
    *process = (struct process){node, .lines = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(world.processes, process);
    node->pid = (pid_t)world.processes->len;
    note(node->name, NULL, "started");
    if (node->role == NODE_SERVICE)
        return true;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_errno(error, "cannot create a socket pair");
    process->channel = channel_open(node->cluster->base, ends[0], ends[0]);
    node->driver = driver_open(node->cluster->base, ends[1], ends[1], row_column_count());
    return true;
}

static struct probe *probe_nothing(const struct node *node)
{
    return probe_start("", node->log_path, cJSON_CreateArray());
}

static bool send_signal(const struct node *node, int signal_number)
{
    struct process *process = world.runner ? world.processes->pdata[node->pid - 1] : NULL;
    if (!process || process->end_signal)
        return process != NULL;
    if (signal_number == SIGSTOP || signal_number == SIGCONT) {
        if (process->is_paused != (signal_number == SIGSTOP))
            note(node->name, NULL, process->is_paused ? "resumed" : "paused");
        process->is_paused = signal_number == SIGSTOP;
        return true;
    }
    note(node->name, NULL, signal_number == SIGKILL ? "killed" : "stopped");
    process->end_signal = signal_number;
    g_clear_pointer(&process->channel, channel_close);
    if (process->exchange)
        process->exchange->client_left = true;
    return true;
}

static bool reap(const struct node *node, bool waits, int *status)
{
    const struct process *process = world.processes->pdata[node->pid - 1];
    *status = process->end_signal;
    return process->end_signal != 0;
}

static bool set_clock(const struct node *node, struct error *error)
{
    note(node->name, NULL, "later");
    return true;
}

static void free_process(void *pointer)
{
    struct process *process = pointer;
    channel_close(process->channel);
    cJSON_Delete(process->call);
    g_ptr_array_unref(process->lines);
    reply_free(process->reply);
    g_free(process);
}

void scripted_platform_take_clock(void)
{
    now_us = G_USEC_PER_SEC; /* the runner takes 0 for never */
    clock_fake(&now_us);
}

const struct platform *scripted_platform_open(const struct script *script,
                                              const struct runner *runner, GArray *notes)
{
    static const struct platform platform = {
        .start_proxy = start_proxy,
        .launch = launch,
        .probe = probe_nothing,
        .signal = send_signal,
        .reap = reap,
        .set_clock = set_clock,
        .wait = take_turn,
    };
    world.script = script;
    world.runner = runner;
    world.notes = notes;
    world.processes = g_ptr_array_new_with_free_func(free_process);
    world.lake = lake_new(script->job);
    world.rejections = script->rejections;
    world.mishap_calls = 0;
    return &platform;
}

void scripted_platform_close(void)
{
    world.runner = NULL;
    g_clear_pointer(&world.processes, g_ptr_array_unref);
    g_clear_pointer(&world.proxy, scripted_proxy_free);
    g_clear_pointer(&world.lake, lake_free);
}
