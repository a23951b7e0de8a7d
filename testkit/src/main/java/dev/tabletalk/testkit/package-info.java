/// A real PostgreSQL server and loopback fakes of the other external systems. It does not depend on the product's
/// classes.
package dev.tabletalk.testkit;
