/** The engine's clients of a Kafka cluster: topics, groups, logs and the control topic. */
@NullMarked
package io.stayput.resize.cluster;

import org.jspecify.annotations.NullMarked;
