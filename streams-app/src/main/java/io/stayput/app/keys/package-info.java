/** Samples of keys with their traffic: from a user's file, the bundled flights, or made up. */
@NullMarked
package io.stayput.app.keys;

import org.jspecify.annotations.NullMarked;
