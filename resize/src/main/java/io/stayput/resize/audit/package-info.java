/** Samples topics, and works out from their data which layout wrote them. It changes nothing. */
@NullMarked
package io.stayput.resize.audit;

import org.jspecify.annotations.NullMarked;
