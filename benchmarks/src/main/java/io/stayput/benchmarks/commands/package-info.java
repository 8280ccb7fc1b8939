/** The commands as users run them, each in a new JVM, and the libraries' other entry points. */
@NullMarked
package io.stayput.benchmarks.commands;

import org.jspecify.annotations.NullMarked;
