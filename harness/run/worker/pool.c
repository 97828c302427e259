#include "run/worker/pool.h"

#include "base/each.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/progress.h"
#include "history/history.h"
#include "reports/result/result_of_case.h"
#include "run/worker/folder.h"
#include "run/worker/worker.h"
#include "spec/cache/upgrade.h"
#include "spec/plan/usage.h"
#include "spec/stack/own_files.h"
#include "spec/stack/stack.h"
#include "spec/trust/trust.h"
#include "system/installer/installer.h"

#include <poll.h>

enum { INTERRUPT_POLL_MS = 100 };

enum slot_state {
    SLOT_FREE,
    SLOT_RUNNING,
    SLOT_ENDED, /* as `ending` says */
    SLOT_LOST,  /* it could not be stored, as `ending` says */
};

struct slot {
    struct worker worker;
    enum slot_state state;
    char *folder;
    char *trial; /* the folder of the trial that runs for the case, or NULL */
    int trials;
    int ticket;
    const cJSON *labels;
    struct error ending;
};

struct pool {
    struct machine machine;
    GArray *slots;
    struct slot *last_ended;
    struct prover prover;
    bool spares_engines;
};

static int cap_by_memory(int jobs, int64_t memory_mb)
{
    g_autofree char *info = NULL;
    g_file_get_contents("/proc/meminfo", &info, NULL, NULL);
    const char *field = info ? strstr(info, "MemAvailable:") : NULL;
    if (!field || memory_mb == 0)
        return jobs;
    int64_t free_mb = g_ascii_strtoll(strchr(field, ' '), NULL, 10) / 1024;
    int room = (int)CLAMP(free_mb / memory_mb, 1, jobs);
    if (room < jobs)
        progress_note("there is memory for %d of the %d jobs", room, jobs);
    return room;
}

struct pool *pool_open(int jobs, int64_t memory_mb, bool is_quiet, enum proving proving,
                       struct error *error)
{
    g_autofree struct pool *pool = g_new0(struct pool, 1);
    interrupt_catch();
    machine_examine(&pool->machine);
    if (!interrupt_check(error))
        return NULL;
    if (pool->machine.sandbox.kind != ERROR_NONE)
        progress_note("running on loopback, with no sandbox: %s", pool->machine.sandbox.message);
    pool->prover = prover_new(proving);
    pool->slots = g_array_new(FALSE, TRUE, sizeof(struct slot));
    g_array_set_size(pool->slots, (guint)cap_by_memory(jobs, memory_mb));
    ARRAY_EACH (struct slot, slot, pool->slots)
        slot->worker = (struct worker){&pool->machine, is_quiet || pool->slots->len > 1};
    return g_steal_pointer(&pool);
}

void pool_close(struct pool *pool)
{
    if (!pool)
        return;
    ARRAY_EACH (struct slot, slot, pool->slots)
        worker_close(&slot->worker);
    g_array_unref(pool->slots);
    prover_clear(&pool->prover);
    g_free(pool);
}

void pool_expect(struct pool *pool, const GPtrArray *plans)
{
    ARRAY_EACH (struct slot, slot, pool->slots)
        slot->worker.coming = plans;
}

void pool_label(struct pool *pool, const cJSON *labels)
{
    ARRAY_EACH (struct slot, slot, pool->slots)
        slot->labels = labels;
}

void pool_spare_engines(struct pool *pool)
{
    pool->spares_engines = true;
}

void pool_open_doors(struct pool *pool, const struct doors *doors)
{
    g_array_index(pool->slots, struct slot, 0).worker.doors = doors;
}

bool pool_keep(struct pool *pool)
{
    return worker_keep(&g_array_index(pool->slots, struct slot, 0).worker);
}

int pool_size(const struct pool *pool)
{
    return (int)pool->slots->len;
}

int pool_count_busy(const struct pool *pool)
{
    int count = 0;
    ARRAY_EACH (struct slot, slot, pool->slots)
        count += slot->state != SLOT_FREE;
    return count;
}

static void note_differences(const cJSON *stored, const cJSON *loaded)
{
    JSON_EACH (packages, stored) {
        JSON_EACH (entry, packages) {
            const char *now = json_text(json_get(loaded, packages->string), entry->string);
            if (now && cJSON_IsString(entry) && !g_str_equal(now, entry->valuestring))
                progress_note("%s is %s here; the stored case had %s", entry->string, now,
                              entry->valuestring);
        }
    }
}

static cJSON *install_used(const struct plan *plan, cJSON *json, struct error *error)
{
    g_autoptr(parsed_stack_t) stack = stack_parse(json);
    g_autoptr(GPtrArray) used = usage_programs(plan, stack, true);
    return installer_install_programs(json, used, error);
}

static bool install_upgrade(const struct plan *plan, const cJSON *stack, cJSON *loaded,
                            struct error *error)
{
    if (!plan->stack->has_upgrade)
        return true;
    g_autoptr(cJSON) later = upgrade_stack(stack, error);
    g_autoptr(cJSON) listings = later ? install_used(plan, later, error) : NULL;
    JSON_EACH (listing, listings) {
        g_autofree char *name = g_strconcat(listing->string, ", upgraded", NULL);
        if (!cJSON_Compare(listing, json_get(loaded, listing->string), true))
            json_set_copy(loaded, name, listing);
    }
    return listings != NULL;
}

/* Returns the stack to run, which has the user's files as the plan lists them. */
static cJSON *install(struct plan *plan, struct error *error)
{
    trust_remember(plan->json);
    if (plan->unsupported) {
        error_set(error, ERROR_UNSUPPORTED, "%s", plan->unsupported);
        return NULL;
    }
    g_autoptr(cJSON) stack = own_files_restore(plan->stack->json, error);
    g_autoptr(cJSON) loaded = stack ? install_used(plan, stack, error) : NULL;
    if (!loaded || !install_upgrade(plan, stack, loaded, error))
        return NULL;
    note_differences(json_get(plan->json, "loaded"), loaded);
    json_set(plan->json, "loaded", g_steal_pointer(&loaded));
    return g_steal_pointer(&stack);
}

static bool begin(struct worker *worker, const struct plan *plan, cJSON *stack, const char *folder,
                  struct error *error)
{
    struct plan runnable = *plan;
    g_autoptr(parsed_stack_t) parsed = runnable.stack = stack_parse(stack);
    return worker_begin(worker, &runnable, folder, error);
}

static bool store(const struct plan *plan, const cJSON *labels, const char *folder,
                  struct error *error)
{
    g_autofree char *plan_path = g_build_filename(folder, "plan.json", NULL);
    g_autofree char *history_path = g_build_filename(folder, "history.sqlite", NULL);
    return files_make_folder(folder, error) && json_write(plan_path, plan->json, error) &&
           history_create(history_path, plan->json, error) &&
           history_stamp(history_path, labels, error);
}

static void begin_in(struct slot *slot, struct plan *plan, const char *folder)
{
    g_autoptr(cJSON) stack = install(plan, &slot->ending);
    if (!store(plan, slot->labels, folder, &slot->ending))
        slot->state = SLOT_LOST;
    else if (stack && begin(&slot->worker, plan, stack, folder, &slot->ending))
        slot->state = SLOT_RUNNING;
    else
        slot->state = SLOT_ENDED;
}

static struct slot *take_slot(struct pool *pool, const char *folder, int ticket)
{
    struct slot *slot = (struct slot *)pool->slots->data;
    while (slot->state != SLOT_FREE)
        slot++;
    slot->folder = g_canonicalize_filename(folder, NULL);
    slot->trials = 0;
    slot->ticket = ticket;
    return slot;
}

void pool_begin(struct pool *pool, struct plan *plan, const char *folder, int ticket)
{
    struct slot *slot = take_slot(pool, folder, ticket);
    slot->worker.spares_engines = pool->spares_engines;
    begin_in(slot, plan, slot->folder);
}

bool pool_conduct(struct plan *plan, const char *folder, worker_conduct *conduct,
                  struct error *error)
{
    struct machine machine;
    machine_examine(&machine);
    struct worker worker = {&machine, .conduct = conduct};
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autoptr(cJSON) stack = install(plan, error);
    bool ok =
        stack && store(plan, NULL, absolute, error) && begin(&worker, plan, stack, absolute, error);
    while (ok && !interrupt_signal() &&
           poll(&(struct pollfd){worker.fd, POLLIN}, 1, INTERRUPT_POLL_MS) <= 0)
        continue;
    ok = ok && worker_end(&worker, error);
    worker_close(&worker);
    return ok;
}

/* NULL if none has ended within a short wait. */
static struct slot *find_ended(struct pool *pool)
{
    struct pollfd answers[POOL_JOB_LIMIT];
    nfds_t count = 0;
    ARRAY_EACH (struct slot, slot, pool->slots) {
        if (slot->state == SLOT_ENDED || slot->state == SLOT_LOST)
            return slot;
        answers[count++] =
            (struct pollfd){slot->state == SLOT_RUNNING ? slot->worker.fd : -1, POLLIN};
    }
    poll(answers, count, INTERRUPT_POLL_MS);
    const struct pollfd *answer = answers;
    ARRAY_EACH (struct slot, slot, pool->slots) {
        if ((answer++->revents || interrupt_signal()) && slot->state == SLOT_RUNNING) {
            worker_end(&slot->worker, &slot->ending);
            return slot;
        }
    }
    return NULL;
}

static bool seal(const struct slot *slot, const char *folder, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, "history.sqlite", NULL);
    *error = slot->ending;
    return slot->state != SLOT_LOST && history_seal(path, &slot->ending, error);
}

/* A trial that could not be stored leaves the cause unproved, and the verdict as it is. */
static struct result *judge_case(struct slot *slot, struct error *error)
{
    g_autofree char *trial = g_steal_pointer(&slot->trial);
    bool is_whole = seal(slot, trial ? trial : slot->folder, error) || trial;
    g_autoptr(result_t) result = is_whole ? result_of_case(slot->folder, error) : NULL;
    if (result && folder_write_result(slot->folder, result, slot->folder, error))
        return g_steal_pointer(&result);
    if (slot->state != SLOT_LOST)
        error->kind = ERROR_HARNESS;
    return NULL;
}

/* False if the case gets no more trials. It then gives up its slot. */
static bool begin_trial(struct pool *pool, struct slot *slot, const struct result *result)
{
    g_autoptr(plan_t) plan = result ? prover_plan_trial(&pool->prover, slot->folder, result) : NULL;
    if (!plan || slot->trials == PROOF_TRIAL_LIMIT || interrupt_signal()) {
        g_clear_pointer(&slot->folder, g_free);
        slot->state = SLOT_FREE;
        return false;
    }
    slot->trial = proof_trial_folder(slot->folder, ++slot->trials);
    if (!slot->worker.is_quiet)
        progress_note("trial %d: the case again with faults disarmed, to prove the cause",
                      slot->trials);
    /* A fault may have left something in a client's memory. A stream's is a new job anyway. */
    if (!plan->stream)
        worker_stop(&slot->worker);
    /* A trial must be able to show all that the case did. */
    slot->worker.spares_engines &= result->stream && result->stream->engines->len == 0;
    begin_in(slot, plan, slot->trial);
    return true;
}

struct result *pool_await(struct pool *pool, int *ticket, struct error *error)
{
    g_assert(pool_count_busy(pool) > 0);
    while (true) {
        struct slot *slot = find_ended(pool);
        if (!slot)
            continue;
        progress_clear();
        pool->last_ended = slot;
        *ticket = slot->ticket;
        g_autoptr(result_t) result = judge_case(slot, error);
        if (!begin_trial(pool, slot, result))
            return g_steal_pointer(&result);
    }
}

struct result *pool_prove(struct pool *pool, const char *folder, const struct result *result,
                          struct error *error)
{
    int ticket = 0;
    pool->prover.proving = PROVING_ALL;
    return begin_trial(pool, take_slot(pool, folder, ticket), result)
               ? pool_await(pool, &ticket, error)
               : result_ref(result);
}

void pool_retire_last(struct pool *pool)
{
    worker_close(&pool->last_ended->worker);
}
