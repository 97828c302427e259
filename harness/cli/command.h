/* What the commands share: their options, and how they end. */
#pragma once

#include "reports/result/summary.h"
#include "run/worker/shard.h"

#include <popt.h>

enum status {
    STATUS_PASS = 0,
    STATUS_VIOLATION = 1,
    STATUS_USAGE = 2,
    STATUS_INCONCLUSIVE = 3,
    STATUS_ERROR = 4,
};

enum option {
    OPTION_STACK = 1,
    OPTION_WITH,
    OPTION_RIVAL,
    OPTION_SEED,
    OPTION_OUT,
    OPTION_PIN,
    OPTION_UPGRADE,
    OPTION_SET,
    OPTION_TIMES,
    OPTION_STOP_ON_FIRST,
    OPTION_JOBS,
    OPTION_BUDGET,
    OPTION_OPERATIONS,
    OPTION_CASES,
    OPTION_BEYOND,
    OPTION_CORPUS,
    OPTION_UNGUIDED,
    OPTION_UNFAIR,
    OPTION_KIND,
    OPTION_PACKAGE,
    OPTION_VERSIONS,
    OPTION_REQUIRE,
    OPTION_SHARD,
    OPTION_ACCEPT,
    OPTION_REVISION,
    OPTION_LABEL,
    OPTION_REASON,
    OPTION_UNTIL,
    OPTION_CAUSE,
    OPTION_FINDING,
    OPTION_COMPARE,
    OPTION_REQUIRE_SUITE,
    OPTION_REQUIRE_STACK,
    OPTION_FORMAT,
    OPTION_TRANSACTIONS,
    OPTION_BUGS,
    OPTION_SEEDS,
    OPTION_SEARCHES,
    OPTION_FLAWED,
    OPTION_TRUST,
    OPTION_KEEP,
    OPTION_ENGINE,
    OPTION_EXPECT,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_COUNT,
};

struct arguments {
    GPtrArray *words;                /* those that are not options */
    GPtrArray *values[OPTION_COUNT]; /* of each option, in order; "" for a switch */
};

struct command {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;
    const char *examples;
    guint least_words, most_words;
    enum option options[OPTION_COUNT]; /* ends with 0 */
    /* False means that `error` decides the exit status. */
    bool (*run)(const struct arguments *arguments, enum status *status, struct error *error);
};

extern const struct command run_command, replay_command, check_command, list_command,
    doctor_command, install_command, sweep_command, hunt_command, shrink_command, bisect_command,
    bench_command, report_command, accept_command, schema_command, export_command,
    driver_test_command, generate_command, sql_command, init_command;

/* Its long name, its value and its help. */
const struct poptOption *command_option(enum option option);

/* Parses the command's arguments, and runs it or prints its help. argv[0] is its name. */
bool command_main(const struct command *command, int argc, const char **argv, enum status *status,
                  struct error *error);

/* The option's last value, or NULL. */
const char *command_value(const struct arguments *arguments, enum option option);

/* Leaves `number` as it is if the option is absent. */
bool command_number(const struct arguments *arguments, enum option option, uint64_t least,
                    uint64_t most, uint64_t *number, struct error *error);

/* The same for --budget, such as 90s, 5m or 1h. */
bool command_budget(const struct arguments *arguments, int64_t *budget_ms, struct error *error);

/* --shard; a whole run without it. */
bool command_shard(const struct arguments *arguments, struct shard *shard, struct error *error);

/* --seed, or else the `suite`'s own, or else one that all shards agree on, or else a random one. */
bool command_seed(const struct arguments *arguments, const cJSON *suite, uint64_t *seed,
                  struct error *error);

/* The entries of every --accept file, for the caller to free; NULL without the option. */
bool command_accepted(const struct arguments *arguments, GPtrArray **accepted, struct error *error);

/* The stack `reference`, or with NULL the default one, as --with and --rival change it. */
cJSON *command_stack(const struct arguments *arguments, const char *reference, char **name,
                     struct error *error);

/* Adds every --set to a merge patch. */
bool command_settings(const struct arguments *arguments, cJSON *patch, struct error *error);

enum status command_status_of(enum verdict verdict);

/* These print it, and set `status` from it. They return true. */
bool command_print_result(const struct result *result, const char *folder, enum status *status);
bool command_print_summary(const struct summary *summary, const char *folder, enum status *status);
