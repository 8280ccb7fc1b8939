/**
 * Reads the fields that a layout's {@code key=} names, from a key object or from its bytes, and
 * encodes them for placement. docs/keys.md specifies the encoding. {@link KeyReader} and its
 * exception are the API; {@link TopicKeys} is public only for the plugin.
 */
@NullMarked
package io.stayput.keys;

import org.jspecify.annotations.NullMarked;
