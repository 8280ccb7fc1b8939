/**
 * The engine: plans, performs and verifies resizes. {@link io.stayput.resize.Engine} is the way in.
 * The packages below this one are its parts, and not an API.
 */
@NullMarked
package io.stayput.resize;

import org.jspecify.annotations.NullMarked;
