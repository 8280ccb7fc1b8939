/** Reads stores from their changelogs, moves their entries, and checks the result. */
@NullMarked
package io.stayput.resize.state;

import org.jspecify.annotations.NullMarked;
