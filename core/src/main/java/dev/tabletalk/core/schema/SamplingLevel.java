package dev.tabletalk.core.schema;

/// How much sampled data may be sent to the model, ordered from least to most.
public enum SamplingLevel {
    OFF,
    SAFE,
    FULL
}
