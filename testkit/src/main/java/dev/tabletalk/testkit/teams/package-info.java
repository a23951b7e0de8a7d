/// A fake of Microsoft Teams, Entra and OneDrive on the loopback interface. [LoopbackTeams] is the entry point.
package dev.tabletalk.testkit.teams;
