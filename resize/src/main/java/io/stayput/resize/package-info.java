/**
 * What callers give the engine and get from it; the engine itself is in {@code engine}. This
 * package and those below it are public for Stayput's own modules, and not an API.
 */
@NullMarked
package io.stayput.resize;

import org.jspecify.annotations.NullMarked;
