package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.MultilineInput;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase.OperatorDatabaseOrigin;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabasePolicyConfig;
import dev.tabletalk.bot.service.workspace.WorkspaceSnapshot;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import java.time.Month;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Builds and validates the form for one database's sampling level, hidden names, time zone and fiscal year. For a
/// database of the operator's, it offers only stricter settings.
final class DataSettingsForm {
    private static final String SAMPLING = "sampling";
    static final String HIDE_TABLES = "hide_tables";
    static final String HIDE_COLUMNS = "hide_columns";
    private static final String ALLOW_COLUMNS = "allow_columns";
    private static final String TIME_ZONE = "time_zone";
    private static final String FISCAL_YEAR = "fiscal_year";

    private static final int MAX_NAMES = 500;
    private static final int MAX_NAME_LENGTH = 200;

    private final WorkspaceDatabase workspaceDatabase;
    private final Optional<DataAccessPolicy> operatorPolicy;

    /// The admins' own lists, excluding the operator's.
    private final DataAccessPolicy adminPolicy;

    DataSettingsForm(WorkspaceSnapshot workspaceSnapshot, WorkspaceDatabase workspaceDatabase) {
        this.workspaceDatabase = workspaceDatabase;
        this.operatorPolicy = workspaceDatabase.origin() instanceof OperatorDatabaseOrigin operatorOrigin
                ? Optional.of(operatorOrigin.settings().policy())
                : Optional.empty();
        this.adminPolicy = workspaceSnapshot
                .setup()
                .findDatabaseConfig(workspaceDatabase.id())
                .rules()
                .map(DatabasePolicyConfig::policy)
                .orElse(DataAccessPolicy.DEFAULT);
    }

    sealed interface DataSettingsFormResult {
        record ValidDataSettingsForm(DatabasePolicyConfig rules) implements DataSettingsFormResult {}

        record InvalidDataSettingsForm(Map<String, String> errors) implements DataSettingsFormResult {}
    }

    InputForm buildDataSettingsForm(ButtonAction saveAction) {
        DatabasePolicyConfig databasePolicyConfig = workspaceDatabase.rules();
        List<FormField> fields = new ArrayList<>();
        fields.add(AdminFormFactory.createSelectField(
                SAMPLING,
                "Sampling",
                "Which stored values the model provider may be shown.",
                listAllowedSamplingLevels().stream()
                        .map(samplingLevel ->
                                new SelectOption(samplingLevel.name(), formatSamplingLabel(samplingLevel)))
                        .toList(),
                databasePolicyConfig.policy().sampling().name()));
        fields.add(createNameListField(
                HIDE_TABLES, "Hidden tables", "One to a line, as table or schema.table.", adminPolicy.hideTables()));
        fields.add(createNameListField(
                HIDE_COLUMNS,
                "Hidden columns",
                "One to a line, as table.column or schema.table.column.",
                adminPolicy.hideColumns()));
        if (operatorPolicy.isEmpty()) {
            fields.add(createNameListField(
                    ALLOW_COLUMNS,
                    "Columns to show",
                    "Those hidden by default, such as customers.email or contacts.*, that people may see after all.",
                    adminPolicy.allowColumns()));
        }
        fields.add(AdminFormFactory.createTextField(
                TIME_ZONE,
                "Time zone",
                "Used when the asker's own is unknown, such as Europe/London.",
                databasePolicyConfig.timeZone().getId()));
        fields.add(AdminFormFactory.createSelectField(
                FISCAL_YEAR,
                "Fiscal year starts in",
                "",
                Stream.of(Month.values())
                        .map(month -> new SelectOption(month.name(), AdminTextFormatter.formatMonth(month)))
                        .toList(),
                databasePolicyConfig.fiscalYearStart().name()));
        String introduction = "Nobody can ask about what is hidden in " + workspaceDatabase.name()
                + ", and the model is not told of it."
                + (operatorPolicy.isPresent() ? " What the operator hides stays hidden." : "");
        return AdminFormFactory.createForm("Data settings", introduction, saveAction, fields);
    }

    DataSettingsFormResult parseSubmission(AdminClickContext click) {
        Map<String, String> errors = new LinkedHashMap<>();
        Optional<SamplingLevel> sampling = findEnumByName(listAllowedSamplingLevels(), click.getFieldText(SAMPLING));
        Optional<Month> fiscalYear = findEnumByName(List.of(Month.values()), click.getFieldText(FISCAL_YEAR));
        Optional<ZoneId> zone = parseTimeZone(click.getFieldText(TIME_ZONE));
        List<String> hiddenTables = parseNameList(click.getFieldText(HIDE_TABLES));
        List<String> hiddenColumns = parseNameList(click.getFieldText(HIDE_COLUMNS));
        List<String> allowedColumns =
                operatorPolicy.isPresent() ? List.of() : parseNameList(click.getFieldText(ALLOW_COLUMNS));

        if (sampling.isEmpty()) {
            errors.put(SAMPLING, "Choose one of the options.");
        }
        if (fiscalYear.isEmpty()) {
            errors.put(FISCAL_YEAR, "Choose one of the options.");
        }
        if (zone.isEmpty()) {
            errors.put(TIME_ZONE, "Give a zone such as Europe/London, America/New_York or UTC.");
        }
        Map.of(HIDE_TABLES, hiddenTables, HIDE_COLUMNS, hiddenColumns, ALLOW_COLUMNS, allowedColumns)
                .forEach((field, entries) -> {
                    if (entries.size() > MAX_NAMES
                            || entries.stream().anyMatch(entry -> entry.length() > MAX_NAME_LENGTH)) {
                        errors.put(
                                field,
                                "Give at most " + MAX_NAMES + " names, one to a line, of up to " + MAX_NAME_LENGTH
                                        + " characters each.");
                    }
                });

        return errors.isEmpty()
                ? new DataSettingsFormResult.ValidDataSettingsForm(new DatabasePolicyConfig(
                        new DataAccessPolicy(
                                sampling.orElseThrow(), hiddenTables, hiddenColumns, allowedColumns, List.of()),
                        zone.orElseThrow(),
                        fiscalYear.orElseThrow()))
                : new DataSettingsFormResult.InvalidDataSettingsForm(errors);
    }

    private List<SamplingLevel> listAllowedSamplingLevels() {
        return List.copyOf(EnumSet.range(
                SamplingLevel.OFF,
                operatorPolicy.map(DataAccessPolicy::sampling).orElse(SamplingLevel.FULL)));
    }

    private static String formatSamplingLabel(SamplingLevel samplingLevel) {
        return switch (samplingLevel) {
            case OFF -> "Off: no stored values";
            case SAFE -> "Safe: categories and ranges";
            case FULL -> "Full: also values that match the question";
        };
    }

    private static FormField createNameListField(String name, String label, String hint, List<String> initial) {
        return new FormField(name, label, hint, false, new MultilineInput(String.join("\n", initial)));
    }

    private static List<String> parseNameList(String text) {
        return Stream.of(text.split("[\\v,;\\x00]"))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .distinct()
                .toList();
    }

    private static <E extends Enum<E>> Optional<E> findEnumByName(List<E> choices, String name) {
        return choices.stream().filter(choice -> choice.name().equals(name)).findFirst();
    }

    /// Parses a region time zone id. Offsets are rejected because PostgreSQL interprets one such as UTC+2 with the
    /// opposite sign.
    private static Optional<ZoneId> parseTimeZone(String text) {
        return ZoneId.getAvailableZoneIds().stream()
                .filter(text.replace(' ', '_')::equalsIgnoreCase)
                .findFirst()
                .map(ZoneId::of);
    }
}
