/// Periods as people name them, such as "last quarter".
package dev.tabletalk.core.text.period;
