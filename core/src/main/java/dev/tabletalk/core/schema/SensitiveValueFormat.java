package dev.tabletalk.core.schema;

/// The secrets and personal identifiers that can be recognized by their format, in the order in which
/// they are masked.
public enum SensitiveValueFormat {
    URL_PASSWORD,
    /// A private key, a password hash or a token with a well-known prefix.
    TOKEN,
    /// A value that is labeled as a credential, as in `password=…`.
    LABELED_SECRET,
    EMAIL_ADDRESS,
    IBAN,
    PAYMENT_CARD,
    SOCIAL_SECURITY_NUMBER,
    PHONE_NUMBER,
    STREET_ADDRESS
}
