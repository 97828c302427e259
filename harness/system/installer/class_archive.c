#include "system/installer/class_archive.h"

#include "base/each.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/names.h"
#include "base/progress.h"
#include "spec/cache/cache.h"
#include "system/sandbox/process.h"
#include "system/sandbox/sandbox.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

/* Making an archive takes as long as several starts, so neither a few more classes nor a set that
 * is seldom started are worth it. */
enum { LEAST_GROWTH_PERCENT = 10, LEAST_STARTS = 5, LIST_LIMIT_BYTES = 32 << 20 };

static const char list_prefix[] = "loaded-classes-";

/* 0 for a file that is missing or empty. */
static int64_t changed_ns(const char *path)
{
    struct stat status;
    if (!path || stat(path, &status) != 0 || status.st_size == 0)
        return 0;
    return status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec;
}

/* The path of the set's archive or list. A JVM refuses an archive once it or a jar has changed or
 * moved, so those name the file. NULL unless the class path is all jars, beginning with modules. */
static char *path_of(const cJSON *variables, const char *extension)
{
    const char *classpath = json_text(variables, "classpath");
    const char *packages = json_text(variables, "packages");
    if (!classpath || !strstr(classpath, CACHE_MODULES_JAR ":"))
        return NULL;
    g_autofree char *own_classes = g_build_filename(packages, "classes", NULL);
    if (g_file_test(own_classes, G_FILE_TEST_EXISTS))
        return NULL;
    g_autofree char *java = g_find_program_in_path(json_text(variables, "java"));
    g_autofree char *modules = g_strndup(classpath, strcspn(classpath, ":"));
    g_autofree char *marker = g_build_filename(packages, CACHE_MARKER, NULL);
    g_autofree char *key =
        g_strdup_printf("%s %" PRId64 " %" PRId64 " %" PRId64, classpath, changed_ns(java),
                        changed_ns(modules), changed_ns(marker));
    g_autofree char *root = cache_root();
    g_autofree char *name = g_path_get_basename(packages);
    return g_strdup_printf("%s/class-archives/%s-%016" PRIx64 ".%s", root, name,
                           XXH3_64bits(key, strlen(key)), extension);
}

/* A JVM's own warnings would go to a driver's output. */
char *class_archive_options(const cJSON *program, const cJSON *variables, const char *folder)
{
    g_autofree char *archive = path_of(variables, "jsa");
    if (!archive || strchr(archive, '"') || strpbrk(folder, "\"%") ||
        !json_lists(json_get(program, "command"), json_text(variables, "classpath")))
        return g_strdup("");
    GString *options = g_string_new(" -Xlog:disable -Xlog:all=warning:stderr");
    g_string_append_printf(options, " -XX:DumpLoadedClassList=\"%s/%s%%p\"", folder, list_prefix);
    if (changed_ns(archive))
        g_string_append_printf(options, " -XX:SharedArchiveFile=\"%s\"", archive);
    return g_string_free(options, FALSE);
}

/* Adds the whole lines of a list to `known`, and those that were not there to `fresh`, if given.
 * Later JVMs number the classes, and list those of other loaders too, with their source. */
static void read_list(const char *path, GHashTable *known, GString *fresh)
{
    struct error ignored;
    g_autofree char *text = g_file_test(path, G_FILE_TEST_IS_SYMLINK)
                                ? NULL
                                : files_read(path, LIST_LIMIT_BYTES, NULL, &ignored);
    for (char *line = text, *end; line && (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        if (*line != '@' && (!g_ascii_isalpha(*line) || strstr(line, " source: ")))
            continue;
        char *entry = g_strndup(line, strcspn(line, *line == '@' ? "" : " "));
        if (fresh && !g_hash_table_contains(known, entry))
            g_string_append_printf(fresh, "%s\n", entry);
        g_hash_table_add(known, entry);
    }
}

static GHashTable *read_known(const char *list)
{
    GHashTable *known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    read_list(list, known, NULL);
    return known;
}

/* In the news, each list follows its path in the cache, and ends with an empty line. */
void class_archive_gather(const cJSON *variables, const char *folder, GString *news)
{
    g_autofree char *list = path_of(variables, "lst");
    g_autoptr(GDir) files = list ? g_dir_open(folder, 0, NULL) : NULL;
    if (!files)
        return;
    g_autoptr(GHashTable) known = read_known(list);
    guint before = g_hash_table_size(known);
    g_autoptr(GString) fresh = g_string_new(NULL);
    for (const char *name; (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_str_has_prefix(name, list_prefix))
            continue;
        read_list(path, known, fresh);
        unlink(path);
    }
    if (g_hash_table_size(known) - before > before * LEAST_GROWTH_PERCENT / 100)
        g_string_append_printf(news, "%s\n%s\n", list, fresh->str);
}

static void store_list(const char *list, char *const *lines)
{
    struct error ignored;
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) whole = g_string_new(NULL);
    g_autofree char *folder = g_path_get_dirname(list);
    read_list(list, known, whole);
    gsize before = whole->len;
    for (; *lines; lines++) {
        if (!g_hash_table_contains(known, *lines))
            g_string_append_printf(whole, "%s\n", *lines);
    }
    if (whole->len > before && files_make_folder(folder, &ignored))
        files_write(list, whole->str, &ignored);
}

void class_archive_store(const char *news)
{
    g_auto(GStrv) sections = g_strsplit(news, "\n\n", -1);
    for (char **section = sections; *section && **section; section++) {
        g_auto(GStrv) lines = g_strsplit(*section, "\n", -1);
        store_list(lines[0], lines + 1);
    }
}

static bool run_java(void *context, struct error *error)
{
    int status = 0;
    pid_t pid = process_start(context, error);
    return pid > 0 && waitpid(pid, &status, 0) == pid &&
           (status == 0 || error_harness(error, "the JVM made no archive"));
}

static void dump(const cJSON *variables, const char *list, const char *log)
{
    struct error ignored;
    g_autofree char *archive = path_of(variables, "jsa");
    g_autofree char *draft = g_strdup_printf("%s.%d", archive, getpid());
    g_autofree char *input = g_strconcat("-XX:SharedClassListFile=", list, NULL);
    g_autofree char *output = g_strconcat("-XX:SharedArchiveFile=", draft, NULL);
    struct process_spec spec = process_spec_for(
        (char **)NAMES(json_text(variables, "java"), "-Xshare:dump", "-XX:+UseSerialGC", "-Xmx1g",
                       input, output, "-cp", json_text(variables, "classpath")),
        log);
    if (!sandbox_run(&(struct sandbox){0}, run_java, &spec, &ignored) ||
        rename(draft, archive) != 0)
        unlink(draft);
    if (interrupt_signal())
        unlink(log);
}

/* Counts this start too. */
static bool has_enough_starts(const cJSON *variables)
{
    struct error ignored;
    g_autofree char *path = path_of(variables, "starts");
    g_autofree char *before = files_read(path, LIST_LIMIT_BYTES, NULL, &ignored);
    int64_t starts = (before ? g_ascii_strtoll(before, NULL, 10) : 0) + 1;
    g_autofree char *after = g_strdup_printf("%" PRId64, starts % LEAST_STARTS);
    return files_write(path, after, &ignored) && starts == LEAST_STARTS;
}

/* The log is newer than the list once an archive has been tried, so a failure is not repeated. */
static void update(const GPtrArray *programs, bool is_start)
{
    struct error ignored;
    g_autoptr(GPtrArray) seen = names_new();
    POINTERS_EACH (cJSON, program, programs) {
        g_autoptr(cJSON) variables = cJSON_CreateObject();
        g_autofree char *list =
            cache_set_variables(program, variables, &ignored) ? path_of(variables, "lst") : NULL;
        g_autofree char *log = path_of(variables, "log");
        if (changed_ns(list) <= changed_ns(log) || names_have(seen, list) || interrupt_signal())
            continue;
        names_add(seen, list);
        if ((is_start && !has_enough_starts(variables)) ||
            !files_write(log, "java -Xshare:dump\n", &ignored))
            continue;
        progress_note("archiving the classes of %s, for quicker starts from now on",
                      json_text(json_get(program, "packages"), "name"));
        dump(variables, list, log);
    }
}

void class_archive_make(const GPtrArray *programs)
{
    update(programs, false);
}

void class_archive_note_start(const GPtrArray *programs)
{
    update(programs, true);
}
