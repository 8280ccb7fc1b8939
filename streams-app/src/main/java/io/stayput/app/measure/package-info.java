/** Resizes a real Streams app under each layout, and observes what moved and what it cost. */
@NullMarked
package io.stayput.app.measure;

import org.jspecify.annotations.NullMarked;
