/** How each kind of Streams store writes its changelog, as far as moving it needs. */
@NullMarked
package io.stayput.resize.store;

import org.jspecify.annotations.NullMarked;
