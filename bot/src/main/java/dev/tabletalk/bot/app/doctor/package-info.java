/// Checks each configured component with a real request and reports how to fix failures.
package dev.tabletalk.bot.app.doctor;
