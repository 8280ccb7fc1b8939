/** Writes a resize, real or simulated, as one HTML file that needs no network. */
@NullMarked
package io.stayput.app.report;

import org.jspecify.annotations.NullMarked;
