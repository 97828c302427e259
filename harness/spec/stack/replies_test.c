/* The replies that stacks list, and the faults that name them. */
#include "dev/testing/plans.h"
#include "dev/testing/testing.h"
#include "model/planned_fault.h"
#include "model/server_reply.h"
#include "spec/plan/scenario.h"
#include "spec/stack/stack.h"

static void assert_refused(const char *name, const char *members, const char *message)
{
    struct error error = {0};
    g_autofree char *stack_name = NULL;
    g_autofree char *text = g_strdup_printf(
        "{'extends': 'delta-rs', 'replies': {'%s': {'source': 'ours', 'sent': 'before', %s}}}",
        name, members);
    testing_write("own.json", text);
    g_autoptr(cJSON) stack = stack_load("own.json", &stack_name, &error);
    CU_ASSERT_PTR_NULL(stack);
    ASSERT_CONTAINS(error.message, message);
}

#define BUSY "'service': 'store', 'status': 503, "

static void test_a_reply_that_is_no_plain_message_is_refused(void)
{
    assert_refused("a/b", BUSY "'body': ''", "replies.a/b: a reply's name is lower-case");
    assert_refused("busy", "'service': 'stor', 'status': 503", "did you mean \"store\"");
    assert_refused("busy", "'service': 'store', 'status': 100", "status");
    assert_refused("busy", BUSY "'headers': {'A': 'b\\r\\nC: d'}", "headers.A: expected one line");
    assert_refused("busy", BUSY "'headers': {'A: b': 'c'}", "is not the name of a header");
    assert_refused("busy", BUSY "'headers': {'content-Length': '1'}", "the proxy sets it");
    assert_refused("busy", BUSY "'pattern': '('", "replies.busy: pattern:");
    assert_refused("busy", BUSY "'body': '${echo}'", "both \"echo\" and a body");
    assert_refused("busy", BUSY "'body': '${echo}', 'echo': {'pattern': 'a', 'texts': '\\\\q'}",
                   "echo: texts:");
    assert_refused("busy", "'service': 'store', 'status': 204, 'body': 'x'", "has none");
}

/* The plan's refusal, or why it is unsupported, or else the label and fairness of its fault. */
static void assert_planned(const char *stack_name, const char *fault, const char *expected)
{
    struct error error = {0};
    g_autofree char *name = NULL;
    g_autoptr(cJSON) stack = stack_load(stack_name, &name, &error);
    REQUIRE(stack, &error);
    g_autofree char *text =
        g_strdup_printf("{'workload': {'name': 'append'}, 'faults': [{%s}]}", fault);
    g_autoptr(cJSON) scenario = testing_json(text);
    g_autoptr(plan_t) plan =
        plan_make(&(struct plan_request){"test", scenario, name, stack, 1}, &error);
    if (!plan || plan->unsupported) {
        ASSERT_CONTAINS(plan ? plan->unsupported : error.message, expected);
        return;
    }
    const cJSON *planned = json_first(json_get(plan->json, "faults"));
    g_autofree char *found =
        !planned ? g_strdup("left out")
                 : g_strconcat(planned_fault_is_unfair(plan->json, planned) ? "unfair " : "",
                               planned_fault_label(planned), NULL);
    ASSERT_TEXT(found, expected);
}

#define AT_COMMIT(name) \
    "'family': 'request', 'target': 'writer', 'step': 'commit', 'name': '" name "'"
#define OUTAGE(name) "'family': 'outage', 'target': 'store', 'name': '" name "'"

static void test_a_fault_names_a_reply_that_its_step_can_get(void)
{
    assert_planned("delta-rs", AT_COMMIT("refuse") ", 'reply': 's3-slow-down'",
                   "refuse:s3-slow-down");
    assert_planned("delta-rs", AT_COMMIT("apply-then") ", 'reply': 's3-slow-down'",
                   "unfair apply-then:s3-slow-down");
    assert_planned("delta-rs", AT_COMMIT("refuse"), "needs the key \"reply\"");
    assert_planned("delta-rs", AT_COMMIT("refuse-503") ", 'reply': 's3-slow-down'", "takes it");
    assert_planned("delta-rs", AT_COMMIT("refuse") ", 'reply': 's3-slowdown'",
                   "did you mean \"s3-slow-down\"");
    assert_planned("delta-rs", AT_COMMIT("refuse") ", 'reply': 'other', 'optional': true",
                   "left out");
    assert_planned("pyiceberg", AT_COMMIT("refuse") ", 'reply': 's3-slow-down'",
                   "has no request in that step for the reply");
    assert_planned("pyiceberg", OUTAGE("refuse") ", 'reply': 'gateway-502'", "refuse:gateway-502");
    assert_planned("pyiceberg", OUTAGE("refuse"), "needs the key \"reply\"");
    assert_planned("pyiceberg", OUTAGE("refuse") ", 'reply': 'catalog-unavailable'",
                   "no such reply from the service \"store\"");
}

static bool fits(const cJSON *stack, const char *name, const char *members)
{
    struct server_reply reply = server_reply_parse(json_get(json_get(stack, "replies"), name));
    g_autoptr(cJSON) request = json_literal("{'service': 'store', 'step': 'any', %s}", members);
    CU_ASSERT_PTR_NOT_NULL(reply.name);
    return server_reply_fits(&reply, request);
}

#define PUT "'method': 'PUT', 'target': '/lake/a'"

static void test_the_replies_of_s3_fit_only_their_requests(void)
{
    g_autoptr(plan_t) plan = plans_make("{'workload': {'name': 'append'}}", 1);
    const cJSON *stack = plan->stack->json;
    CU_ASSERT_TRUE(fits(stack, "s3-conditional-conflict", PUT ", 'headers': ['if-none-match']"));
    CU_ASSERT_FALSE(fits(stack, "s3-conditional-conflict", PUT));
    CU_ASSERT_TRUE(fits(stack, "s3-copy-error", PUT ", 'headers': ['x-amz-copy-source']"));
    CU_ASSERT_FALSE(fits(stack, "s3-copy-error", PUT));
    CU_ASSERT_TRUE(fits(stack, "s3-complete-error", "'method': 'POST', 'target': '/a?uploadId=1'"));
    CU_ASSERT_FALSE(fits(stack, "s3-complete-error", "'method': 'PUT', 'target': '/a?uploadId=1'"));
    CU_ASSERT_FALSE(fits(stack, "s3-complete-error", "'method': 'POST', 'target': '/a?uploads'"));
    CU_ASSERT_TRUE(fits(stack, "s3-delete-fails", "'method': 'POST', 'target': '/lake?delete'"));
    CU_ASSERT_FALSE(fits(stack, "catalog-unavailable", PUT));
    CU_ASSERT_FALSE(fits(stack, "gateway-502", "'method': 'TCP', 'target': 'a'"));
}

static void test_an_echo_has_a_bound(void)
{
    g_autofree char *text = g_strnfill(1 << 20, 'x');
    g_autoptr(cJSON) echo = json_literal("{'pattern': '.', 'texts': ['%s']}", text);
    g_autofree char *body = server_reply_echo("${echo}", echo, text, 40);
    CU_ASSERT_EQUAL(strlen(body), 16 << 20);
}

TESTING_MAIN(TEST(test_an_echo_has_a_bound), TEST(test_a_reply_that_is_no_plain_message_is_refused),
             TEST(test_a_fault_names_a_reply_that_its_step_can_get),
             TEST(test_the_replies_of_s3_fit_only_their_requests))
