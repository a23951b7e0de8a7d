package dev.tabletalk.bot.service.demo;

import java.util.Locale;

/// The demo databases.
public enum DemoDataset {
    /// A fictional wholesaler whose dates end on the current day.
    SHOP,
    /// Our World in Data's emissions by country and year.
    CO2;

    /// Returns the dataset's name on the command line, which is also its subdirectory of `database/`.
    public String getId() {
        return name().toLowerCase(Locale.ROOT);
    }
}
