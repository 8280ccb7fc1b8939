/**
 * The producer plugin, the consumer wrapper, and the settings that give each topic its layout. An
 * API.
 */
@NullMarked
package io.stayput;

import org.jspecify.annotations.NullMarked;
