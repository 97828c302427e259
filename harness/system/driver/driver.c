#include "system/driver/driver.h"

#include "base/channel.h"
#include "base/each.h"
#include "base/secrets.h"
#include "model/row.h"
#include "system/driver/messages.h"

#include <inttypes.h>
#include <string.h>

enum { LINE_LIMIT_BYTES = 16 << 20, QUOTE_BYTES = 200, ERROR_TEXT_BYTES = 1000 };

struct driver {
    struct channel *channel;
    int columns;
    bool evolves;       /* rows of the call's table may have more columns */
    bool has_json_rows; /* its rows and records are JSON objects */
    int numbers;        /* in a row of the call's table if that is a layer's; else 0 */
    int64_t last_id;
    char *call;          /* the name of the call that awaits its reply, or NULL */
    struct reply *reply; /* whose lines are still arriving */
    int64_t lines_due;   /* in its current part */
    struct driver_sink sink;
};

struct reply *reply_new(cJSON *header)
{
    struct reply *reply = g_new(struct reply, 1);
    *reply = (struct reply){header, g_ptr_array_new_with_free_func(g_free)};
    return reply;
}

struct reply *reply_new_error(const char *type, const char *message)
{
    struct reply *reply = reply_new(cJSON_CreateObject());
    cJSON *error = cJSON_AddObjectToObject(reply->header, "error");
    json_set_text(error, "type", type);
    json_set_text(error, "message", message);
    return reply;
}

void reply_free(struct reply *reply)
{
    if (!reply)
        return;
    cJSON_Delete(reply->header);
    g_ptr_array_unref(reply->lines);
    g_free(reply);
}

char *reply_error(const struct reply *reply)
{
    const cJSON *error = json_get(reply->header, "error");
    if (!error)
        return NULL;
    g_autofree char *message = secrets_mask(json_text(error, "message"));
    g_autofree char *text =
        g_strdup_printf("%.200s: %.*s", json_text(error, "type"), ERROR_TEXT_BYTES, message);
    return g_utf8_make_valid(text, -1);
}

bool reply_is_refusal(const struct reply *reply)
{
    return json_is(json_get(reply->header, "error"), "type", "Unsupported");
}

struct driver *driver_open(struct event_base *base, int read_fd, int write_fd, int columns)
{
    struct driver *driver = g_new0(struct driver, 1);
    driver->channel = channel_open(base, read_fd, write_fd);
    driver->columns = columns;
    return driver;
}

void driver_close(struct driver *driver)
{
    if (!driver)
        return;
    channel_close(driver->channel);
    reply_free(driver->reply);
    g_free(driver->call);
    g_free(driver);
}

cJSON *driver_new_call(const char *name)
{
    cJSON *call = cJSON_CreateObject();
    json_set_text(call, "call", name);
    return call;
}

void driver_send(struct driver *driver, cJSON *call, const GPtrArray *lines)
{
    g_assert(!driver->call);
    driver->call = g_strdup(json_text(call, "call"));
    const cJSON *table = json_get(call, "table");
    driver->evolves = json_bool(table, "evolves");
    driver->has_json_rows = json_get(table, "declared") || json_bool(table, "statements") ||
                            json_is(call, "call", "init");
    driver->numbers =
        json_bool(table, "derived") ? cJSON_GetArraySize(json_get(table, "columns")) : 0;
    json_set_int(call, "id", ++driver->last_id);
    json_set_int(call, "lines", lines ? lines->len : 0);
    channel_send(driver->channel, call);
    for (guint i = 0; lines && i < lines->len; i++)
        channel_send_line(driver->channel, lines->pdata[i]);
}

void driver_divert(struct driver *driver, struct driver_sink sink)
{
    driver->sink = sink;
}

static bool accept_header(struct driver *driver, const char *line, struct error *error)
{
    if (!driver->call)
        return error_harness(error, "it printed a line that nobody asked for");
    if (!driver->reply)
        driver->reply = reply_new(NULL);
    cJSON_Delete(driver->reply->header);
    const cJSON *header = driver->reply->header = json_parse(line, strlen(line), error);
    driver->lines_due = json_int(header, "lines");
    if (!cJSON_IsObject(header))
        return error_harness(error, "its reply to \"%s\" is not a JSON object", driver->call);
    if (!messages_check_reply(driver->call, driver->reply->header, error))
        return error_prefix(error, "its reply to \"%s\"", driver->call);
    return json_int(header, "id") == driver->last_id ||
           error_harness(error, "its reply to \"%s\" should have the id %" PRId64, driver->call,
                         driver->last_id);
}

static bool check_row(const struct driver *driver, const char *line, struct error *error)
{
    struct row row;
    int fields = 1;
    for (const char *at = line; (at = strchr(at, '\t')); at++)
        fields++;
    if (driver->numbers)
        return (fields == driver->numbers && !line[strspn(line, "0123456789-\t\\N")]) ||
               error_harness(error, "a layer's row is not %d whole numbers", driver->numbers);
    if (fields < driver->columns || (fields > driver->columns && !driver->evolves))
        return error_harness(error, "a row has %d fields, not %d", fields, driver->columns);
    return row_parse(line, &row) ||
           error_harness(error, "a row does not begin with three integers");
}

static bool check_line(const struct driver *driver, const char *line, struct error *error)
{
    if (strcmp(driver->call, "inspect") == 0)
        return messages_check_log_entry(line, error);
    if (driver->has_json_rows)
        return *line == '{' || error_harness(error, "a row is no JSON object");
    if (strcmp(driver->call, "fetch") != 0 && strcmp(driver->call, "changes") != 0)
        return check_row(driver, line, error);
    if (*line != '+' && *line != '-')
        return error_harness(error, "a record does not begin with + or -");
    return check_row(driver, line + 1, error);
}

static bool accept_line(struct driver *driver, const char *line, size_t length, struct error *error)
{
    if (!g_utf8_validate_len(line, length, NULL))
        return error_harness(error, "it printed bytes that are not UTF-8 text");
    if (driver->lines_due == 0)
        return accept_header(driver, line, error);
    if (!check_line(driver, line, error))
        return false;
    driver->lines_due--;
    if (driver->sink.take)
        driver->sink.take(driver->sink.context, line, length);
    else
        g_ptr_array_add(driver->reply->lines, g_strdup(line));
    return true;
}

static bool has_whole_reply(const struct driver *driver)
{
    return driver->reply && driver->lines_due == 0 && !json_bool(driver->reply->header, "more");
}

enum driver_state driver_poll(struct driver *driver, struct reply **reply, struct error *error)
{
    while (!has_whole_reply(driver)) {
        size_t length = 0;
        const char *line = channel_line(driver->channel, &length);
        if (!line && channel_buffered(driver->channel) > LINE_LIMIT_BYTES) {
            error_harness(error, "it printed a line of more than %d bytes", LINE_LIMIT_BYTES);
            return DRIVER_BROKEN;
        }
        if (!line)
            return channel_ended(driver->channel) ? DRIVER_ENDED : DRIVER_WAITING;
        if (!accept_line(driver, line, length, error)) {
            g_autofree char *problem = secrets_mask(error->message);
            g_autofree char *quote = secrets_mask(line);
            error_harness(error, "%s\nthe line was: %.*s", problem, QUOTE_BYTES, quote);
            return DRIVER_BROKEN;
        }
    }
    *reply = g_steal_pointer(&driver->reply);
    g_clear_pointer(&driver->call, g_free);
    driver->sink = (struct driver_sink){0};
    return DRIVER_REPLIED;
}
