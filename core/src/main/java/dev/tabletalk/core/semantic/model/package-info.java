/// The semantic model as it was declared, with names and SQL not yet resolved against a schema.
package dev.tabletalk.core.semantic.model;
