/// What a table is: its grain, flags, units and copies, as learned from keys, comments and bounded samples.
package dev.tabletalk.core.query.facts;
