/** A real Kafka broker inside this process, for measurements and tests. */
@NullMarked
package io.stayput.app.broker;

import org.jspecify.annotations.NullMarked;
