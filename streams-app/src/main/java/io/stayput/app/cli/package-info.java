/** The {@code stayput} command line: one small class per command, and what they share. */
@NullMarked
package io.stayput.app.cli;

import org.jspecify.annotations.NullMarked;
