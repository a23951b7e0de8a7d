package dev.tabletalk.bot.service.identity;

import java.time.ZoneId;
import java.util.Optional;

/// A user's name, role and time zone, as reported by the platform.
public record MemberProfile(String name, MemberRole role, Optional<ZoneId> timeZone) {
    public enum MemberRole {
        /// An admin or owner in Slack; one of the operator's `admins` in Teams.
        ADMIN,
        MEMBER,
        GUEST,
        /// A user from another organisation.
        EXTERNAL,
        /// The platform did not report the role.
        UNKNOWN
    }
}
