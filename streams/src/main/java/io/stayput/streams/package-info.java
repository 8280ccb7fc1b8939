/**
 * What a Kafka Streams app links. {@link StayputClientSupplier} and {@link StreamPartitioners} are
 * the API; the assignors are public only because Kafka makes them by name.
 */
@NullMarked
package io.stayput.streams;

import org.jspecify.annotations.NullMarked;
