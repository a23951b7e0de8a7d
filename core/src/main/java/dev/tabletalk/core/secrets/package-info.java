/// Redacts passwords, keys and tokens in `toString`, and therefore in logs and messages.
package dev.tabletalk.core.secrets;
