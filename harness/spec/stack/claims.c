#include "spec/stack/claims.h"

#include "base/names.h"

static const struct shape by_release_members[] = {
    {"source", SHAPE_TEXT, .required = true},
    {"package", SHAPE_TEXT, .required = true},
    {"since", SHAPE_TEXT, .required = true},
    {0},
};

const struct document_kind claims_by_release_kind = {
    "claim", NULL, SHAPE_OF(.type = SHAPE_OBJECT, .members = by_release_members)};

static bool check_claim(cJSON *claim, struct error *error)
{
    if (cJSON_IsString(claim))
        return true;
    if (!cJSON_IsObject(claim))
        return error_input(error, "expected a string, or an object with source, package and since");
    if (!shape_check(claim, claims_by_release_kind.shape, SHAPE_COMPLETE, error))
        return false;
    const char *since = json_text(claim, "since");
    return g_regex_match_simple("^\\d+(\\.\\d+)*\\z", since, 0, 0) ||
           error_input(error, "since: expected a release such as \"1.2.0\", found \"%s\"", since);
}

static bool check_each(const cJSON *claims, const char *owner, struct error *error)
{
    JSON_EACH (claim, claims) {
        if (!check_claim(claim, error))
            return error_prefix(error, "%s%s.%s", owner, claims->string, claim->string);
    }
    return true;
}

bool claims_check(const cJSON *stack, struct error *error)
{
    JSON_EACH (claims, json_get(stack, "sink_claims")) {
        if (!check_each(claims, "sink_claims.", error))
            return false;
    }
    return check_each(json_get(stack, "claims"), "", error);
}

/* Takes the next of a version's leading numbers. Past the last they are 0. */
static guint64 take_number(const char **version)
{
    if (!g_ascii_isdigit(**version))
        return 0;
    char *end = NULL;
    guint64 number = g_ascii_strtoull(*version, &end, 10);
    *version = end + (end[0] == '.' && g_ascii_isdigit(end[1]));
    return number;
}

/* A candidate or a development build comes before its release. */
static bool is_at_least(const char *version, const char *release)
{
    while (g_ascii_isdigit(*version) || g_ascii_isdigit(*release)) {
        guint64 has = take_number(&version);
        guint64 needs = take_number(&release);
        if (has != needs)
            return has > needs;
    }
    return !g_regex_match_simple("^[._-]?(a|alpha|b|beta|rc|dev|pre|preview|snapshot)(?![a-z])",
                                 version, G_REGEX_CASELESS, 0);
}

/* A wheel replaces its whole package, and is named PACKAGE-VERSION-TAGS.whl. Any other local build
 * replaces a part of the pinned release. The caller frees the version. */
static char *version_in(const cJSON *packages, const char *package)
{
    g_autofree char *wheel_name = g_strdelimit(g_strdup(package), "-.", '_');
    JSON_EACH (file, json_get(packages, "local")) {
        const char *path = json_text(file, "path");
        if (!path || !g_str_has_suffix(path, ".whl"))
            continue;
        g_autofree char *name = g_path_get_basename(path);
        g_auto(GStrv) fields = g_strsplit(name, "-", 3);
        if (fields[1] && g_ascii_strcasecmp(fields[0], wheel_name) == 0)
            return g_strdup(fields[1]);
    }
    return g_strdup(json_text(json_get(packages, "versions"), package));
}

/* Only a program that writes can keep a promise, and in an upgrade both its releases must.
 * `owner` is the stack or its rival. */
static bool holds(const cJSON *stack, const cJSON *owner, const cJSON *claim)
{
    const char *package = json_text(claim, "package");
    const char *since = json_text(claim, "since");
    if (!package || !since)
        return cJSON_IsString(claim);
    const cJSON *upgrade = json_get(stack, "upgrade");
    const char *later = json_is(upgrade, "package", package) ? json_text(upgrade, "to") : NULL;
    for (const char *const *writer = NAMES("job", "driver"); *writer; writer++) {
        g_autofree char *version =
            version_in(json_get(json_get(owner, *writer), "packages"), package);
        if (version)
            return is_at_least(version, since) && (!later || is_at_least(later, since));
    }
    return false;
}

bool claims_hold(const cJSON *stack, const char *sink, const char *name)
{
    const cJSON *rival = json_get(stack, "rival");
    if (rival && !holds(stack, rival, json_get(json_get(rival, "claims"), name)))
        return false;
    return holds(stack, stack, json_get(json_get(stack, "claims"), name)) ||
           (sink &&
            holds(stack, stack, json_get(json_get(json_get(stack, "sink_claims"), sink), name)));
}
