/** The producer plugin, and the settings that give each topic its layout. */
@NullMarked
package io.stayput;

import org.jspecify.annotations.NullMarked;
