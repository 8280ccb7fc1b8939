/** Layouts for the places in a Kafka Streams app that bypass {@code partitioner.class}. */
@NullMarked
package io.stayput.streams;

import org.jspecify.annotations.NullMarked;
