/**
 * The records of the control topic, where a cluster keeps its layouts and the state of a resize.
 * Public for Stayput's own modules, and not an API.
 */
@NullMarked
package io.stayput.control;

import org.jspecify.annotations.NullMarked;
