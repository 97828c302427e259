#include "system/clock/signature.h"

#include <stdlib.h>
#include <string.h>

enum { DIGEST_BYTES = 32, DAY_DIGITS = 8 };

static const char signed_headers[] = "host;x-amz-content-sha256;x-amz-date";

static char *hash(const char *text)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text ? text : "", -1);
}

/* By name, so "a=" comes before "a-b=". */
static int compare_parameters(const void *left, const void *right)
{
    const char *first = *(char *const *)left;
    const char *second = *(char *const *)right;
    g_autofree char *first_name = g_strndup(first, strcspn(first, "="));
    g_autofree char *second_name = g_strndup(second, strcspn(second, "="));
    int order = strcmp(first_name, second_name);
    return order ? order : strcmp(first, second);
}

/* The path, and on the next line the sorted query. Both are encoded already. */
static char *make_target(const char *path)
{
    const char *mark = strchrnul(path, '?');
    g_auto(GStrv) parameters = g_strsplit(*mark ? mark + 1 : "", "&", -1);
    qsort((void *)parameters, g_strv_length(parameters), sizeof *parameters, compare_parameters);
    GString *target = g_string_append_c(g_string_new_len(path, mark - path), '\n');
    for (char **each = parameters; *each; each++)
        g_string_append_printf(target, "%s%s%s", each == parameters ? "" : "&", *each,
                               strchr(*each, '=') ? "" : "=");
    return g_string_free(target, FALSE);
}

/* Each part of the scope is signed in turn, with the result so far as the key. */
static char *sign(const char *secret, const char *scope, const char *text)
{
    g_autofree char *first = g_strconcat("AWS4", secret, NULL);
    g_auto(GStrv) parts = g_strsplit(scope, "/", -1);
    guint8 digest[DIGEST_BYTES];
    const guint8 *key = (const guint8 *)first;
    gsize size = strlen(first);
    for (char **part = parts; *part; part++, key = digest) {
        g_autoptr(GHmac) hmac = g_hmac_new(G_CHECKSUM_SHA256, key, size);
        g_hmac_update(hmac, (const guchar *)*part, -1);
        size = sizeof digest;
        g_hmac_get_digest(hmac, digest, &size);
    }
    return g_compute_hmac_for_string(G_CHECKSUM_SHA256, key, size, text, -1);
}

static void add_header(cJSON *request, const char *name, const char *value)
{
    g_autofree char *header = g_strconcat(name, ": ", value, NULL);
    json_push_text(json_array_at(request, "headers"), header);
}

void signature_add(cJSON *request, const char *host, int64_t now_ms)
{
    if (!json_text(request, "sigv4") || !json_text(request, "credentials"))
        return;
    g_auto(GStrv) provider = g_strsplit(json_text(request, "sigv4"), ":", 4);
    g_auto(GStrv) keys = g_strsplit(json_text(request, "credentials"), ":", 2);
    if (g_strv_length(provider) < 4 || g_strv_length(keys) < 2)
        return;
    g_autoptr(GDateTime) now = g_date_time_new_from_unix_utc(now_ms / 1000);
    g_autofree char *date = g_date_time_format(now, "%Y%m%dT%H%M%SZ");
    g_autofree char *scope =
        g_strdup_printf("%.*s/%s/%s/aws4_request", DAY_DIGITS, date, provider[2], provider[3]);
    g_autofree char *body = hash(json_text(request, "body"));
    g_autofree char *target = make_target(json_text(request, "path"));
    g_autofree char *canonical = g_strdup_printf(
        "%s\n%s\nhost:%s\nx-amz-content-sha256:%s\nx-amz-date:%s\n\n%s\n%s",
        json_text(request, "method"), target, host, body, date, signed_headers, body);
    g_autofree char *digest = hash(canonical);
    g_autofree char *text = g_strjoin("\n", "AWS4-HMAC-SHA256", date, scope, digest, NULL);
    g_autofree char *signature = sign(keys[1], scope, text);
    g_autofree char *authorization =
        g_strdup_printf("AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, Signature=%s",
                        keys[0], scope, signed_headers, signature);
    add_header(request, "x-amz-content-sha256", body);
    add_header(request, "x-amz-date", date);
    add_header(request, "Authorization", authorization);
    cJSON_DeleteItemFromObjectCaseSensitive(request, "sigv4");
    cJSON_DeleteItemFromObjectCaseSensitive(request, "credentials");
}
