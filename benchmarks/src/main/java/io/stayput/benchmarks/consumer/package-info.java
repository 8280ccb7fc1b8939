/** A wrapped consumer beside a bare one. */
@NullMarked
package io.stayput.benchmarks.consumer;

import org.jspecify.annotations.NullMarked;
