/// The commands that measure Tabletalk's accuracy and performance.
package dev.tabletalk.evaluation;
