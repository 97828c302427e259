#include "base/files.h"
#include "base/names.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"
#include "system/clock/clock.h"
#include "system/clock/vdso.h"
#include "system/sandbox/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static const int64_t hour_ms = 3600000;

/* It prints the time for each line that it reads, as the C library tells it. */
#define DATE NAMES("date", "+%s%3N", "-f", "-")

struct child {
    pid_t pid;
    int stdin_fd;
};

static bool hold(const void *context, struct error *error)
{
    return vdso_hold_at_exec(error);
}

/* With the library if it has a `folder`, and held for vdso_install if it `is_held`. */
static struct child start(const char *const *command, const char *folder, bool is_held)
{
    struct error error;
    int ends[2];
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0 || error_errno(&error, "no pipe"), &error);
    REQUIRE(!folder || (files_make_folder(folder, &error) && clock_prepare(folder, 0, &error)),
            &error);
    g_auto(GStrv) env = folder ? clock_add_environment(g_get_environ(), folder) : NULL;
    struct process_spec spec = process_spec_for((char **)command, "told");
    spec.env = env;
    spec.stdin_fd = ends[0];
    spec.prepare = is_held ? hold : NULL;
    unlink("told");
    struct child child = {process_start(&spec, &error), ends[1]};
    close(ends[0]);
    REQUIRE(child.pid > 0, &error);
    return child;
}

/* Asks a `date` for the time, and ends it. Rounds to whole hours ahead of ours. */
static int64_t hours_ahead(struct child child)
{
    dprintf(child.stdin_fd, "now\n");
    close(child.stdin_fd);
    CU_ASSERT_EQUAL(program_wait(child.pid), 0);
    g_autofree char *told = testing_read("told");
    return (g_ascii_strtoll(told, NULL, 10) - (g_get_real_time() / 1000) + (hour_ms / 2)) / hour_ms;
}

/* The dial is in a node's folder, and the worker may write where the node may not. */
static void test_a_link_in_the_place_of_the_dial_is_not_followed(void)
{
    struct error error;
    int64_t readings = 0;
    testing_write("letter", "a file of the user");
    ASSERT_SHELL("mkdir node && ln -s ../letter node/lakequake-clock", 0);
    CU_ASSERT_FALSE(clock_move("node", 1000, &readings, &error));
    g_autofree char *letter = testing_read("letter");
    ASSERT_TEXT(letter, "a file of the user");
}

static void test_a_fault_adds_to_the_time_that_has_passed(void)
{
    struct error error;
    int64_t readings = 0;
    struct child child = start(DATE, "sum", false);
    REQUIRE(clock_set_ahead("sum", child.pid, 2000 * hour_ms, &error), &error);
    REQUIRE(clock_move("sum", -3 * hour_ms, &readings, &error), &error);
    CU_ASSERT_EQUAL(hours_ahead(child), 1997);
    REQUIRE(clock_move("sum", 0, &readings, &error), &error);
    CU_ASSERT(readings > 0);
}

static void test_a_deadline_on_a_moved_clock_comes_in_time(void)
{
    struct error error;
    static const char script[] =
        "import ctypes, sys, time; sys.stdin.read(); c = ctypes.CDLL(None)\n"
        "def room(): return ctypes.create_string_buffer(64)\n"
        "def soon(): return (ctypes.c_long * 2)(*divmod(time.time_ns() + 10**7, 10**9))\n"
        "mutex = room(); c.pthread_mutex_lock(mutex); c.pthread_mutex_timedlock(mutex, soon())\n"
        "c.pthread_cond_timedwait(room(), mutex, soon())\n"
        "c.pthread_cond_clockwait(room(), mutex, 0, soon())\n"
        "c.sem_timedwait(room(), soon()); c.sem_clockwait(room(), 0, soon())\n"
        "c.clock_nanosleep(0, 1, soon(), None); time.sleep(0.01); print(time.time_ns() // 10**6)";
    struct child child = start(NAMES("timeout", "60", "python3", "-c", script), "waits", false);
    REQUIRE(clock_set_ahead("waits", child.pid, hour_ms, &error), &error);
    CU_ASSERT_EQUAL(hours_ahead(child), 1);
}

/* The C library finds clock_gettime in the vDSO just as Go does. */
static void test_the_vdso_tells_a_later_time(void)
{
    struct error error;
    REQUIRE(!vdso_obstacle() || error_harness(&error, "%s", vdso_obstacle()), &error);
    struct child child = start(DATE, NULL, true);
    REQUIRE(vdso_install(child.pid, hour_ms, &error), &error);
    CU_ASSERT_EQUAL(hours_ahead(child), 1);
    child = start(DATE, "both", true);
    REQUIRE(vdso_install(child.pid, 0, &error) && vdso_set_ahead(child.pid, 5 * hour_ms, &error) &&
                clock_set_ahead("both", child.pid, 5 * hour_ms, &error),
            &error);
    CU_ASSERT_EQUAL(hours_ahead(child), 5);
    child = start(NAMES("no-such-program"), NULL, true);
    CU_ASSERT(vdso_install(child.pid, 0, &error));
    CU_ASSERT_EQUAL(program_wait(child.pid), 127);
    close(child.stdin_fd);
}

static void test_a_process_with_the_real_clock_is_unsupported(void)
{
    struct error error;
    CU_ASSERT_FALSE(clock_require_reach(getpid(), &error));
    CU_ASSERT_EQUAL(error.kind, ERROR_UNSUPPORTED);
    CU_ASSERT_FALSE(vdso_set_ahead(getpid(), hour_ms, &error));
    ASSERT_CONTAINS(error.message, "not the first word of its command");
    CU_ASSERT_FALSE(vdso_is_needed("/bin/sh"));
}

TESTING_MAIN(TEST(test_a_link_in_the_place_of_the_dial_is_not_followed),
             TEST(test_a_fault_adds_to_the_time_that_has_passed),
             TEST(test_a_deadline_on_a_moved_clock_comes_in_time),
             TEST(test_the_vdso_tells_a_later_time),
             TEST(test_a_process_with_the_real_clock_is_unsupported))
