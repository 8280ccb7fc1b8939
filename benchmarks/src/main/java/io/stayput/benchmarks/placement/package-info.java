/** The partitioner beside its peers: by itself under JMH, and inside a real producer. */
@NullMarked
package io.stayput.benchmarks.placement;

import org.jspecify.annotations.NullMarked;
