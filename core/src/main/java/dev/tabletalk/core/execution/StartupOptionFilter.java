package dev.tabletalk.core.execution;

import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Filters the value of libpq's `options`, which the server reads as command-line arguments.
final class StartupOptionFilter {
    /// Matches `-c name=value`, `--name=value` or `name=value`. A backslash escapes the next character
    /// of the value.
    private static final Pattern ARGUMENT = Pattern.compile(
            "\\s*+(?<flag>-c\\s*+|--|)(?<name>[A-Za-z_][\\w.-]*+)=(?<value>(?:[^\\s\\\\]|\\\\.)*+)(?:\\s++|\\z)");

    /// The arguments by which the proxies of Neon, Supabase and others select a database.
    private static final Set<String> ROUTING_ARGUMENTS = Set.of("endpoint", "project", "reference", "cluster");

    /// Settings that change neither how SQL is parsed nor what the login may do. The privilege check
    /// covers every role that `role` can name, and each transaction puts `pg_catalog` before
    /// `search_path`.
    private static final Set<String> FORWARDED_SETTINGS = Set.of(
            "search_path",
            "role",
            "application_name",
            "work_mem",
            "temp_file_limit",
            "lock_timeout",
            "max_parallel_workers_per_gather",
            "idle_in_transaction_session_timeout",
            "idle_session_timeout");

    /// Settings that the driver or [ReadOnlyTransaction] sets itself.
    private static final Set<String> IGNORED_SETTINGS = Set.of(
            "statement_timeout",
            "default_transaction_read_only",
            "transaction_read_only",
            "default_transaction_isolation",
            "standard_conforming_strings",
            "timezone",
            "datestyle",
            "intervalstyle",
            "extra_float_digits",
            "bytea_output",
            "client_encoding",
            "client_min_messages",
            "jit");

    private StartupOptionFilter() {}

    /// Returns the arguments of `options` that are sent to the server.
    ///
    /// @throws IllegalArgumentException if `options` is malformed or has a setting that is not supported
    static String filterStartupOptions(String options) {
        var forwardedArguments = new StringJoiner(" ");
        // Form encoding, which many tools apply to URLs, writes the space before an argument as a plus sign.
        String arguments = options.replaceAll("(^|[ +])-c\\+", " -c ")
                .replaceAll("\\+(?=-c|--)", " ")
                .strip();
        Matcher argument = ARGUMENT.matcher(arguments);
        for (int offset = 0; offset < arguments.length(); offset = argument.end()) {
            if (!argument.region(offset, arguments.length()).lookingAt()) {
                throw new IllegalArgumentException(
                        "The database URL's options must have the form -c name=value, separated by spaces.");
            }
            String name = argument.group("name").toLowerCase(Locale.ROOT).replace('-', '_');
            if (ROUTING_ARGUMENTS.contains(name)) {
                forwardedArguments.add(argument.group("flag") + name + "=" + argument.group("value"));
            } else if (FORWARDED_SETTINGS.contains(name) || isCustomSetting(name)) {
                forwardedArguments.add("-c " + name + "=" + argument.group("value"));
            } else if (!IGNORED_SETTINGS.contains(name)) {
                throw new IllegalArgumentException("The setting " + name
                        + " in the database URL's options is not supported. Remove it from the URL.");
            }
        }
        return forwardedArguments.toString();
    }

    /// Returns whether `name` belongs to an application, as `app.tenant_id` in a row-level security
    /// policy does.
    private static boolean isCustomSetting(String name) {
        return name.contains(".") && !name.startsWith("tabletalk.");
    }
}
