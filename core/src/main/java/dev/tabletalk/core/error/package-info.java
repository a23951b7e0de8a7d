/// The error catalogue, shared by repair, replies, metrics and evaluation.
package dev.tabletalk.core.error;
