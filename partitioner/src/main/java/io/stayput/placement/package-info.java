/** Layouts: pure functions from key to partition, free of Kafka types. An API. */
@NullMarked
package io.stayput.placement;

import org.jspecify.annotations.NullMarked;
