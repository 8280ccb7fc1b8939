/** Works out what a resize would do to some keys, from the layouts alone. */
@NullMarked
package io.stayput.app.simulate;

import org.jspecify.annotations.NullMarked;
