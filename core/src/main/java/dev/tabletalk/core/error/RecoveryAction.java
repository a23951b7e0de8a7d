package dev.tabletalk.core.error;

/// How the caller should handle a [Problem].
public enum RecoveryAction {
    /// The draft is invalid, and the model may try again.
    REPAIR,
    /// The request is unsafe or forbidden. Processing stops immediately.
    REFUSE,
    /// An external system failed, so the same question may succeed later.
    RETRY_LATER,
    /// A setting or a database grant must be changed.
    RECONFIGURE
}
