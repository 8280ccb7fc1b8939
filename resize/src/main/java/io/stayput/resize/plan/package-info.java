/** Works out what a resize must touch, and makes every refusal before anything changes. */
@NullMarked
package io.stayput.resize.plan;

import org.jspecify.annotations.NullMarked;
