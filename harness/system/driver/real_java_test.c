/* The logic of the Java drivers, with their real libraries. The programs that they run in are in
 * fixtures/drivers/tests. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

/* Installs the packages, and compiles the program against them. */
static void prepare(const char *packages, const char *program)
{
    g_autofree char *stack =
        g_strdup_printf("{'claims': {}, 'driver': {'packages': '%s', 'command': ['true']},"
                        " 'table_format': {'inspector': {'command': ['true']}}}",
                        packages);
    testing_write("stack.json", stack);
    g_autofree char *script = g_strdup_printf(
        "set -- $(\"$LAKEQUAKE\" install ./stack.json | sed -n 's/^  [^ ]*  *//p') &&"
        " ln -sfn \"$1\" packages && ln -sfn \"$2\" modules && javac --release 17"
        " -Xlint:all,-path,-classfile -Werror -proc:none -cp 'modules/classes:packages/lib/*' -d . "
        "\"$SOURCE/fixtures/drivers/tests/%s.java\"",
        program);
    ASSERT_SHELL(script, 0);
}

/* What the program prints, on both streams, with the file "calls" as its input. */
static char *run_java(const char *arguments)
{
    g_autofree char *script = g_strdup_printf(
        "java -XX:TieredStopAtLevel=1 -cp '.:modules/classes:packages/lib/*' %s <calls", arguments);
    return program_expect(script, 0, __FILE__, __LINE__);
}

static void test_connect_statuses_are_read_as_kafka_reads_them(void)
{
    static const char *const cases[][2] = {
        {"RUNNING:5 UNASSIGNED:4", "[0]"},
        {"RUNNING:5 UNASSIGNED:5", "[0]"},
        {"RUNNING:5 UNASSIGNED:6", "[]"},
        {"RUNNING:5 UNASSIGNED:5 RUNNING:6", "[2]"},
        {"RUNNING:5 RUNNING:1 UNASSIGNED:2", "[]"},
        {"RUNNING:5 FAILED:4 UNASSIGNED:4", "[]"},
        {"RUNNING:5 status-task-job-0", "[]"},
        {"RUNNING:5 UNASSIGNED:5 status-connector-job", "[]"},
        {"RUNNING:5 status-connector-jo", "[0]"},
    };
    g_autoptr(GString) arguments = g_string_new("lakequake.connect_iceberg.ConnectStatusLog");
    g_autoptr(GString) expected = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_string_append_printf(arguments, " '%s'", cases[i][0]);
        g_string_append_printf(expected, "%s -> %s\n", cases[i][0], cases[i][1]);
    }
    prepare("kafka-connect", "ConnectStatusLog");
    testing_write("calls", "");
    g_autofree char *printed = run_java(arguments->str);
    ASSERT_CONTAINS(printed, expected->str);
}

static void test_a_flink_job_has_read_only_as_far_as_its_slowest_source(void)
{
    prepare("flink", "JobOffsets");
    testing_write("calls", "");
    g_autofree char *printed =
        run_java("lakequake.flink.JobOffsets"
                 " '[{source: a, logs: {binlog: 9}}, {source: a, logs: {}}, {source: c}]'"
                 " '[{source: a, logs: {binlog: 9}}, {source: b, logs: {}}]'"
                 " '[{source: a, logs: {t-0: 5, t-1: 6}}, {source: b, logs: {t-0: 3}},"
                 "   {source: c, logs: {u-0: 2}}]'");
    ASSERT_CONTAINS(printed, "{binlog=9}\n{}\n{t-0=3, t-1=0, u-0=2}\n");
}

#define HELLO(config) \
    "{'call': 'hello', 'id': 1, 'lines': 0, 'protocol': 1, 'config': " config "}\n"
#define JOB_HELLO HELLO("{'capabilities': []}")
#define JOB_CALL(name) "{'call': '" name "', 'id': 2, 'lines': 0, 'job': {'name': 'job'}}\n"

static char *converse(const char *arguments, const char *calls)
{
    testing_write("calls", calls);
    return run_java(arguments);
}

static void test_a_flink_job_that_the_overview_leaves_out_is_asked_itself(void)
{
    prepare("flink", "ScriptedJobManager");
    g_autofree char *running =
        converse("ScriptedJobManager RUNNING", JOB_HELLO JOB_CALL("start") JOB_CALL("status"));
    ASSERT_CONTAINS(running, "\"state\":\"running\"");

    /* From here on, the driver is one that was started again. */
    g_autofree char *unknown =
        converse("ScriptedJobManager 500 404", JOB_HELLO JOB_CALL("status") JOB_CALL("status"));
    ASSERT_CONTAINS(unknown, "\"type\":\"Refused\"");
    ASSERT_CONTAINS(unknown, "\"state\":\"stopped\"");

    g_autofree char *ended =
        converse("ScriptedJobManager RUNNING 500 RUNNING FINISHED RUNNING CANCELLING CANCELED",
                 JOB_HELLO JOB_CALL("savepoint") JOB_CALL("abandon"));
    ASSERT_CONTAINS(ended, "asked: 500\nasked: RUNNING\nasked: FINISHED\n"
                           "{\"savepoint\":\"the savepoint\"");
    ASSERT_CONTAINS(ended, "PATCH job\nasked: CANCELLING\nasked: CANCELED\n");
    ASSERT_CONTAINS(ended, "{\"savepoint\":\"the checkpoint\"");
}

static void test_a_wrapped_unsupported_keeps_its_type(void)
{
    prepare("flink", "ScriptedJobManager");
    g_autofree char *printed =
        converse("ScriptedJobManager", JOB_HELLO
                 "{'call': 'start', 'id': 2, 'lines': 0, 'job': {'name': 'job', 'sink': 'x'}}\n");
    ASSERT_CONTAINS(printed, "\"type\":\"Unsupported\"");
}

#define READ_WITH(refusals)                                                    \
    HELLO("{'statements': {'count': 'SELECT 1'}" refusals "}")                 \
    "{'call': 'read', 'id': 2, 'lines': 0, 'from': 'head', 'shape': 'count', " \
    "'table': {'name': 't', 'columns': [], 'partition_by': []}}\n"
#define LISTED                                                                                   \
    ", 'refusals': {'deletes': {'type': 'UnsupportedOperationException', 'source': 's',"         \
    " 'message': '^no deletes'}, 'code': {'type': 'SQLFeatureNotSupportedException', 'source': " \
    "'s'}}"

static void test_only_a_listed_error_of_a_sql_engine_is_a_refusal(void)
{
    static const char *const cases[][3] = {
        {"FailingEngine 1 'no deletes here'", READ_WITH(LISTED), "\"type\":\"Unsupported\""},
        {"FailingEngine 13 remove", READ_WITH(LISTED), "\"type\":\"Unsupported\""},
        {"FailingEngine 1 remove", READ_WITH(LISTED), "\"type\":\"SQLException\""},
        {"FailingEngine 1 remove", READ_WITH(""), "\"type\":\"SQLException\""},
        {"FailingEngine 1 remove", READ_WITH(", 'refusals': {'odd': {'message': 'remove'}}"),
         "refusals.odd needs a \\\"type\\\""},
    };
    prepare("trino-jdbc", "FailingEngine");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *printed = converse(cases[i][0], cases[i][1]);
        ASSERT_CONTAINS(printed, cases[i][2]);
    }
}

#define INSTALL_OWN "LAKEQUAKE_HOME=home \"$LAKEQUAKE\" install own.json > log 2>&1 && "

static void test_an_edit_of_a_module_installs_no_jar(void)
{
    ASSERT_SHELL("mkdir home && cp -r \"$SOURCE/fixtures\" home", 0);
    testing_write(
        "own.json",
        "{'claims': {}, 'table_format': {'inspector': {'command': ['true']}},"
        " 'driver': {'command': ['true'], 'packages': {'name': 'own', 'installer':"
        " 'maven', 'install': ['com.google.code.gson:gson:2.13.2'], 'modules': ['sql']}}}");
    ASSERT_SHELL(INSTALL_OWN "mktemp -u '// XXXXXXXX' >> "
                             "home/fixtures/drivers/java/protocol/Protocol.java",
                 0);
    ASSERT_SHELL(INSTALL_OWN "grep 'installing own-modules' log && ! grep 'installing own ' log",
                 0);

    testing_write("Own.java", "class Own { Object rows = lakequake.protocol.Rows.class; }");
    testing_write("more.json", "{'extends': 'own.json', 'driver': {'packages': {'sources':"
                               " ['${here}/Own.java']}}}");
    ASSERT_SHELL("test -e \"$(\"$LAKEQUAKE\" install more.json | sed -n 's/^  own  *//p')"
                 "/classes/Own.class\"",
                 0);
}

TESTING_MAIN(TEST(test_a_flink_job_has_read_only_as_far_as_its_slowest_source),
             TEST(test_an_edit_of_a_module_installs_no_jar),
             TEST(test_connect_statuses_are_read_as_kafka_reads_them),
             TEST(test_a_flink_job_that_the_overview_leaves_out_is_asked_itself),
             TEST(test_a_wrapped_unsupported_keeps_its_type),
             TEST(test_only_a_listed_error_of_a_sql_engine_is_a_refusal))
