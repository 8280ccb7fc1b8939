/** An operator's view of {@code resize}, {@code verify} and {@code status}, with stopped apps. */
package io.stayput.acceptance.stopped;
