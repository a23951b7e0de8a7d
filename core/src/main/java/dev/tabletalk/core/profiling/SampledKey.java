package dev.tabletalk.core.profiling;

/// A key that sampling found, with one of the kinds of value that it has.
///
/// @param common whether it is a top-level key of at least 1 in 20 JSON documents
/// @param besideContact whether it has a scalar value, and only in JSON documents that have an e-mail
///     address or a phone number
record SampledKey(String name, SampledValueKind valueKind, boolean common, boolean besideContact) {
    enum SampledValueKind {
        FLAG,
        SMALL_NUMBER,
        NUMBER,
        TEXT,
        /// Long text that is not plain words, such as a random string, a connection string or a
        /// document.
        OPAQUE_TEXT,
        /// Text in the format of a phone or social security number.
        FORMATTED_NUMBER,
        /// Text in the format of an e-mail address or a credential.
        SECRET,
        /// The key is itself a value, as in `{"field": "salary", "old": 1, "new": 2}`.
        FIELD_NAME
    }
}
