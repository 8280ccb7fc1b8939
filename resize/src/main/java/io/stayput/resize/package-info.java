/**
 * What callers give the engine and get from it. The engine itself is in {@code engine}; the other
 * packages below this one are its parts, and not an API.
 */
@NullMarked
package io.stayput.resize;

import org.jspecify.annotations.NullMarked;
