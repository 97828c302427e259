#include "base/each.h"
#include "cli/command.h"
#include "release/exhibits.h"
#include "release/gather.h"
#include "release/requirement.h"
#include "reports/result/comparison.h"
#include "run/worker/folder.h"

static bool check_input(const struct arguments *arguments, struct error *error)
{
    const GPtrArray *stacks = arguments->values[OPTION_REQUIRE_STACK];
    if (stacks->len > 0 && !command_value(arguments, OPTION_REQUIRE_SUITE))
        return error_input(error, "--stack says where a suite is required, so it needs --require");
    POINTERS_EACH (char, suite, arguments->values[OPTION_REQUIRE_SUITE]) {
        if (!requirement_check_input(suite, stacks, error))
            return error_prefix(error, "--require %s", suite);
    }
    return gather_check_folders(arguments->words, error);
}

static bool finish(const struct arguments *arguments, struct summary *summary,
                   const struct stored_result *earlier, const char *folder, struct error *error)
{
    POINTERS_EACH (char, suite, arguments->values[OPTION_REQUIRE_SUITE]) {
        if (!requirement_apply(summary, folder, suite, arguments->values[OPTION_REQUIRE_STACK],
                               error))
            return false;
    }
    if (earlier) {
        summary->comparison =
            comparison_new(&(struct comparand){summary->entries, summary->findings, summary->causes,
                                               summary->builds},
                           earlier);
        gather_object_to_damage(summary, earlier->damaged);
    }
    return exhibits_add(summary, folder, error) && folder_write_summary(folder, summary, error);
}

static bool report(const struct arguments *arguments, enum status *status, struct error *error)
{
    const GPtrArray *compared = arguments->values[OPTION_COMPARE];
    g_autoptr(GPtrArray) accepted = NULL;
    g_autoptr(stored_result_t) earlier = NULL;
    if (!check_input(arguments, error) || !command_accepted(arguments, &accepted, error))
        return false;
    if (compared->len > 0 && !(earlier = gather_runs_or_report(compared, ".", error)))
        return error_prefix(error, "--compare");
    g_autofree char *folder =
        folder_claim_for_reports(command_value(arguments, OPTION_OUT), "report", error);
    g_autoptr(summary_t) summary = folder ? gather(arguments->words, folder, accepted) : NULL;
    return summary && finish(arguments, summary, earlier, folder, error) &&
           command_print_summary(summary, folder, status);
}

const struct command report_command = {
    .name = "report",
    .operands = "DIR...",
    .summary = "Merge runs and shards into one release report, with the exit status of the whole",
    .examples =
        "  lakequake report shard-* --require ci --out report\n"
        "  lakequake report runs/* --compare last-report --accept lakequake-accepted.json\n",
    .least_words = 1,
    .most_words = G_MAXUINT,
    .options = {OPTION_OUT, OPTION_COMPARE, OPTION_REQUIRE_SUITE, OPTION_REQUIRE_STACK,
                OPTION_ACCEPT},
    .run = report,
};
