package dev.tabletalk.bot.chat.admin;

/// A group of related admin screens.
public abstract class AdminScreenGroup {
    AdminScreenGroup() {}

    abstract void registerActions(AdminActionRegistry adminActionRegistry);
}
