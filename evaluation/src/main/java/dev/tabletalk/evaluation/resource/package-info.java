/// Reads the suites and scripts that are bundled on the class path.
package dev.tabletalk.evaluation.resource;
