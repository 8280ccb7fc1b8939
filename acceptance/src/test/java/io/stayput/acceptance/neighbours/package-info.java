/** Tests of what else reads and writes a resized topic: plain consumers, and other producers. */
@NullMarked
package io.stayput.acceptance.neighbours;

import org.jspecify.annotations.NullMarked;
