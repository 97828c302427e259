/* What ran, and what may run: the user's files in a plan, --trust, what nodes can write, and the
 * user's servers after a kill. All on the example driver for SQLite. */
#include "base/files.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

#include <signal.h>

#define RUN "run no-faults --stack own/own.json --seed 1 --set workload.operations=12 "
#define AS_ANOTHER_USER "XDG_STATE_HOME=$PWD/other-state \"$LAKEQUAKE\" "

/* The driver is main.py, which runs `prelude` and then the example. */
static void write_stack(const char *prelude, const char *driver_members, const char *members)
{
    g_autofree char *state = g_canonicalize_filename("state", NULL);
    g_autofree char *cache = g_canonicalize_filename("cache", NULL);
    g_setenv("XDG_STATE_HOME", state, TRUE);
    g_setenv("LAKEQUAKE_CACHE", cache, TRUE);
    ASSERT_SHELL("rm -rf ./* && cp -r \"$SOURCE/fixtures/examples/sqlite\" own", 0);
    g_autofree char *main = g_strdup_printf("import os, sys\n%s\nimport driver\n", prelude);
    g_autofree char *stack = g_strdup_printf(
        "{'extends': 'sqlite.json', %s 'driver': {%s 'command': ['python3', '${here}/main.py',"
        " 'table', '${shared}/lake.db']}}",
        members, driver_members);
    testing_write("own/main.py", main);
    testing_write("own/own.json", stack);
}

static bool are_one_build(const char *one, const char *other)
{
    g_autoptr(cJSON) a = program_result(one);
    g_autoptr(cJSON) b = program_result(other);
    return json_is(a, "build", json_text(b, "build"));
}

static void test_a_case_replays_on_the_files_that_it_ran(void)
{
    write_stack("from lib import words\n"
                "print(words.TEXT, open('job.sql').read(), file=sys.stderr)",
                "'files': {'job.sql': '${here}/job.sql'},", "");
    testing_write("own/lib/words.py", "TEXT = 'first'");
    testing_write("own/job.sql", "SELECT '${name}'");
    testing_write("own/unused.py", "'not needed'");
    ASSERT_RUN(RUN "--out first", 0, "PASS");
    testing_write("own/job.sql", "SELECT 2");
    ASSERT_RUN(RUN "--out second", 0, "PASS");
    CU_ASSERT_FALSE(are_one_build("first", "second"));
    testing_write("own/lib/words.py", "TEXT = 'second'");
    ASSERT_RUN("replay first --out changed", 0, "has changed, so this runs on the files that");
    ASSERT_SHELL("mv first/plan.json . && rm -r own first && " AS_ANOTHER_USER
                 "replay plan.json --trust --out elsewhere",
                 0);
    CU_ASSERT_TRUE(are_one_build("changed", "elsewhere"));
    ASSERT_SHELL("grep -q 'first SELECT .writer-1' changed/logs/writer-1.log && "
                 "grep -q 'first SELECT .writer-1' elsewhere/logs/writer-1.log && "
                 "cmp plan.json elsewhere/plan.json && ! grep -q 'not needed' plan.json",
                 0);
}

static void test_a_large_or_secret_file_is_only_hashed(void)
{
    write_stack("", "'env': {'JARS': '${here}/jars/*', 'LOGIN': '${here}/login.conf'},", "");
    testing_write("own/login.conf", "password = hunter2hunter2\n");
    ASSERT_SHELL("mkdir own/jars && truncate -s 3M own/jars/large.jar", 0);
    ASSERT_RUN(RUN "--out first", 0, "login.conf may hold a secret");
    ASSERT_SHELL("! grep -rq hunter2 first && test $(wc -c < first/plan.json) -lt 50000 && "
                 "echo >> own/jars/large.jar",
                 0);
    ASSERT_RUN("replay first", 2, "own/jars/large.jar has changed");
    ASSERT_SHELL("truncate -s 3M own/jars/large.jar && rm own/login.conf", 0);
    ASSERT_RUN("replay first", 2, "own/login.conf is missing");
    ASSERT_SHELL("truncate -s 5G own/jars/large.jar", 0);
    ASSERT_RUN(RUN, 2, "own/jars is over the limit");
}

static void test_a_foreign_plan_needs_trust_once(void)
{
    write_stack("", "", "");
    ASSERT_SHELL("sed -i 's/db.commit()/db.rollback() if call.get(\"operation\", \"\").endswith("
                 "\"7\") else db.commit()/' own/driver.py",
                 0);
    ASSERT_RUN(RUN "--out theirs", 1, "lost-write");
    files_remove_tree("state");
    ASSERT_RUN("replay theirs --out mine", 2, "stack.driver.command: [\"python3\",");
    ASSERT_RUN("shrink theirs --out mine", 2, "add --trust");
    ASSERT_RUN("bisect theirs --package a --versions 1,2 --out mine", 2, "add --trust");
    ASSERT_SHELL("test ! -e mine -a ! -e cache", 0);
    ASSERT_RUN("replay theirs --trust --out mine", 1, "lost-write");
    ASSERT_RUN("replay theirs --out again", 1, "lost-write");
    ASSERT_SHELL("sed -i 's/import os, sys/import os,  sys/' theirs/plan.json", 0);
    ASSERT_RUN("replay theirs", 2, "its content does not have its sha256");
}

static void assert_confined(const char *script, const char *log)
{
    ASSERT_SHELL(script, 0);
    g_autofree char *text = testing_read(log);
    ASSERT_CONTAINS(text, "wrote ['own', 'shared']");
}

static void test_a_node_writes_only_in_its_own_folders(void)
{
    write_stack("top = os.path.dirname(os.path.dirname(__file__))\n"
                "places = {'own': '.', 'shared': os.path.dirname(sys.argv[2]), 'outside': top,\n"
                "  'stack': top + '/own', 'run': top + '/out', 'above': '..',\n"
                "  'neighbour': '../inspector', 'state': top + '/state/lakequake/trusted'}\n"
                "wrote = []\n"
                "for name, place in places.items():\n"
                "    try:\n"
                "        open(place + '/written', 'w').close()\n"
                "        wrote.append(name)\n"
                "    except OSError:\n"
                "        pass\n"
                "open('moved', 'w').close()\n"
                "os.rename('moved', places['shared'] + '/moved')\n"
                "print('wrote', wrote, file=open('/dev/stderr', 'a'), flush=True)",
                "", "");
    assert_confined("\"$LAKEQUAKE\" " RUN "--out out", "out/logs/writer-1.log");
    assert_confined("rm -r out && " WITHOUT_NAMESPACES "\"$LAKEQUAKE\" " RUN "--out out",
                    "out/logs/writer-1.log");
}

#define AWAIT(condition) "timeout 60 sh -c 'until " condition "; do sleep 0.05; done'"

static void test_an_edit_during_a_case_does_not_pass_for_the_plan(void)
{
    write_stack("import time\nprint('waiting', file=sys.stderr, flush=True)\n"
                "while not os.path.exists(os.path.dirname(__file__) + '/go'):\n"
                "    time.sleep(0.05)",
                "", "");
    testing_write("case.json", "{'stack': 'own/own.json', 'faults': [{'family': 'crash', 'name':"
                               " 'kill', 'target': 'writer-1', 'from': 2, 'for_ms': 0}]}");
    pid_t run = program_start("exec \"$LAKEQUAKE\" run case.json --out out", "run.log");
    ASSERT_SHELL(AWAIT("grep -qs waiting out/logs/writer-1.log") " && echo >> own/driver.py && "
                                                                 "touch own/go",
                 0);
    CU_ASSERT_EQUAL(program_wait(run), 4);
    ASSERT_SHELL("grep -q 'own/driver.py has changed' run.log", 0);
}

static void test_a_stopped_server_is_started_after_a_kill(void)
{
    pid_t server = program_start(
        "exec python3 -c 'import socket, time; s = socket.create_server((\"127.0.0.1\", 0));"
        " print(s.getsockname()[1], flush=True); time.sleep(300)'",
        ".port");
    ASSERT_SHELL(AWAIT("test -s .port"), 0);
    g_autofree char *port = g_strchomp(testing_read(".port"));
    g_autofree char *members = g_strdup_printf(
        "'confined': true, 'services': {'store': 'minio'}, 'servers': {'store': {'url':"
        " 'tcp://127.0.0.1:%s', 'stop': ['touch', '${here}/stopped'], 'start': ['mv',"
        " '${here}/stopped', '${here}/started']}},",
        port);
    write_stack("", "", members);
    /* The fault heals when the load ends, so the load must outlast its delay and the signal. */
    testing_write("case.json", "{'stack': 'own/own.json', 'workload': {'operations': 20000},"
                               " 'faults': [{'family': 'crash', 'name': 'kill', 'target': 'store',"
                               " 'from': 2, 'for_ms': 600000}]}");
    const int signals[] = {SIGKILL, SIGINT};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        pid_t run = program_start("exec \"$LAKEQUAKE\" run case.json", "run.log");
        ASSERT_SHELL(AWAIT("test -e own/stopped"), 0);
        kill(run, signals[i]);
        CU_ASSERT_EQUAL(program_wait(run), 128 + signals[i]);
        ASSERT_SHELL(AWAIT("test -e own/started") " && rm own/started", 0);
    }
    kill(server, SIGKILL);
    program_wait(server);
}

static void test_numbers_that_add_up_to_too_much_are_refused(void)
{
#define LARGE "--set workload.operations=1000 --set workload.rows=100000 "
    ASSERT_RUN("run no-faults " LARGE "--set workload.name=upsert --set workload.keys=100000", 2,
               "over the limit of 2000000; lower workload.operations or workload.rows");
    ASSERT_RUN("run ingest/quiet " LARGE "--set workload.name=upsert", 2, "records of the stream");
    ASSERT_RUN("run no-faults --set workload.name=append --set workload.rows=100000"
               " --set workload.operations=330 --set actors.readers=64",
               2, "times its readers");
}

TESTING_MAIN(TEST(test_a_case_replays_on_the_files_that_it_ran),
             TEST(test_a_large_or_secret_file_is_only_hashed),
             TEST(test_a_foreign_plan_needs_trust_once),
             TEST(test_a_node_writes_only_in_its_own_folders),
             TEST(test_an_edit_during_a_case_does_not_pass_for_the_plan),
             TEST(test_a_stopped_server_is_started_after_a_kill),
             TEST(test_numbers_that_add_up_to_too_much_are_refused))
