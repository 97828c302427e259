#include "dev/testing/plans.h"

#include "dev/testing/testing.h"
#include "spec/plan/scenario.h"
#include "spec/stack/stack.h"

static struct plan *make(const char *stack_file, const char *scenario, uint64_t seed, bool adapts)
{
    struct error error;
    g_autofree char *stack_name = NULL;
    testing_write("scenario.json", scenario);
    g_autoptr(cJSON) document = document_load(&scenario_kind, "scenario.json", NULL, &error);
    REQUIRE(document, &error);
    g_autoptr(cJSON) stack = stack_load(stack_file, &stack_name, &error);
    REQUIRE(stack, &error);
    struct plan *plan = plan_make(
        &(struct plan_request){"test", document, stack_name, stack, seed, adapts}, &error);
    REQUIRE(plan, &error);
    return plan;
}

struct plan *plans_make(const char *scenario, uint64_t seed)
{
    return plans_make_on(STACK_DEFAULT, scenario, seed);
}

struct plan *plans_make_on(const char *stack_file, const char *scenario, uint64_t seed)
{
    return make(stack_file, scenario, seed, false);
}

struct plan *plans_adapt_to(const char *stack_file, const char *scenario)
{
    return make(stack_file, scenario, 1, true);
}
