/** Plans, performs and verifies resizes. {@link io.stayput.resize.engine.Engine} is the way in. */
@NullMarked
package io.stayput.resize.engine;

import org.jspecify.annotations.NullMarked;
