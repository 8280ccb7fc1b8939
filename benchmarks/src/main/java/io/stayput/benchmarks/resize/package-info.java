/**
 * Resizes of the measured app, stopped and live, timed beside what an operator would do instead.
 */
@NullMarked
package io.stayput.benchmarks.resize;

import org.jspecify.annotations.NullMarked;
