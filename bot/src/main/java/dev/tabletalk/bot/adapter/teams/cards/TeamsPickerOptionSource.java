package dev.tabletalk.bot.adapter.teams.cards;

import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import java.util.List;

/// Supplies the options of a form's people and channel pickers. Each returned list includes every id in `selectedIds`.
public interface TeamsPickerOptionSource {
    List<SelectOption> listPeople(List<String> selectedIds);

    List<SelectOption> listChannels(List<String> selectedIds);
}
